// Figures as text. What is unknown (null) shows as a dash, never as 0.

const UNKNOWN = '–';

const isKnown = (value) => Number.isFinite(value);
const orUnknown = (format) => (value) => (isKnown(value) ? format(value) : UNKNOWN);
const threeDigits = (value) => String(value >= 100 ? Math.round(value) : Number(value.toPrecision(3)));
const withUnit = (value, unit) => `${threeDigits(value)}\u00a0${unit}`;

const formatCount = orUnknown((count) => count.toLocaleString('en-US'));
const formatCores = orUnknown((cores) => cores.toFixed(cores >= 10 ? 1 : cores > 0 && cores < 0.0995 ? 3 : 2));
const formatPercent = orUnknown((ratio) => `${(ratio * 100).toFixed(ratio > 0 && ratio < 0.0995 ? 1 : 0)}%`);
const counted = (count, noun) => `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;

const formatDuration = orUnknown((seconds) => {
  if (seconds < 1) return withUnit(seconds * 1000, 'ms');
  if (seconds < 120) return withUnit(seconds, 's');
  if (seconds < 7200) return withUnit(seconds / 60, 'min');
  return seconds < 172800 ? withUnit(seconds / 3600, 'h') : withUnit(seconds / 86400, 'days');
});

// For forecasts and ages, where three digits would claim too much.
const formatRoughDuration = orUnknown((seconds) => {
  const unit = [86400, 3600, 60].find((length) => seconds >= 2 * length) ?? 1;
  return formatDuration(Math.max(1, Math.round(seconds / unit)) * unit);
});

const formatBytes = orUnknown((bytes) => {
  const units = ['B', 'KiB', 'MiB', 'GiB', 'TiB'];
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), units.length - 1);
  return withUnit(bytes / 1024 ** power, units[power]);
});

const formatTimeOfDay = (seconds) => new Date(seconds * 1000).toLocaleTimeString('en-GB');

const formatUtc = (seconds) =>
  new Date(seconds * 1000).toLocaleString('en-GB', { timeZone: 'UTC', dateStyle: 'medium', timeStyle: 'medium' });

const joinKnown = (parts) => parts.filter(Boolean).join(' · ');
