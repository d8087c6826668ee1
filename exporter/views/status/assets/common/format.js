// Figures as text, as base/format.cpp writes them. What is unknown (null) shows as a dash, never as 0.

const UNKNOWN = '-';

const isKnown = (value) => Number.isFinite(value);
const orUnknown = (format) => (value) => (isKnown(value) ? format(value) : UNKNOWN);

const formatCount = orUnknown((count) => count.toFixed(0));
const formatCores = orUnknown((cores) => cores.toFixed(cores >= 10 ? 1 : 2));
const formatPercent = orUnknown((ratio) => `${(ratio * 100).toFixed(ratio > 0 && ratio < 0.0995 ? 1 : 0)}%`);
const formatThroughput = orUnknown((ratio) => (ratio < 1 && ratio > 0.9999 ? '>99.99%' : `${(ratio * 100).toFixed(2)}%`));
const counted = (count, noun) => `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;

const formatDuration = orUnknown((seconds) => {
  if (seconds >= 7200) return `${(seconds / 3600).toFixed(1)} h`;
  if (seconds >= 600) return `${(seconds / 60).toFixed(1)} min`;
  return seconds >= 1 ? `${seconds.toFixed(2)} s` : `${(seconds * 1000).toFixed(seconds < 0.001 ? 3 : 2)} ms`;
});

const formatRoughDuration = orUnknown((seconds) => {
  if (seconds >= 172800) return `${(seconds / 86400).toFixed(0)} days`;
  if (seconds >= 7200) return `${(seconds / 3600).toFixed(0)} h`;
  return seconds >= 120 ? `${(seconds / 60).toFixed(0)} min` : `${Math.max(1, seconds).toFixed(0)} s`;
});

const formatLargeCount = orUnknown((count) => Math.round(count).toLocaleString('en-US'));

const formatBytes = orUnknown((bytes) => {
  const mebibytes = bytes / 1024 / 1024;
  if (mebibytes >= 10240) return `${(mebibytes / 1024).toFixed(1)} GiB`;
  return mebibytes < 1 ? `${(bytes / 1024).toFixed(0)} KiB` : `${mebibytes.toFixed(mebibytes < 10 ? 1 : 0)} MiB`;
});

// For the ticks of an axis: "200 ms" for "200.00 ms".
const withoutIdleZeros = (text) => text.replace(/\d+\.\d+/, (number) => String(Number(number)));

// In the viewer's zone, with its date unless that is today's.
function formatMoment(seconds) {
  const date = new Date(seconds * 1000);
  const twoDigits = (number) => String(number).padStart(2, '0');
  const day = [date.getFullYear(), date.getMonth() + 1, date.getDate()].map(twoDigits).join('-');
  const time = [date.getHours(), date.getMinutes(), date.getSeconds()].map(twoDigits).join(':');
  return date.toDateString() === new Date().toDateString() ? time : `${day} ${time}`;
}

const joinKnown = (parts, separator = ' · ') => parts.filter(Boolean).join(separator);
