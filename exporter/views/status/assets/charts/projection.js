// Where times and values lie on a plot. It agrees with dygraphs, and is known before dygraphs has drawn anything.

const AXIS_ROOM = { xAxisHeight: 22, axisTickSize: 5, rightGap: 5 };
const VALUE_LABEL_PIXELS = 58;

class Projection {
  // `top` is the value at the upper edge.
  constructor({ from, to }, top, { width, height }) {
    const margin = (to - from) / 100;  // so that no dot is cut in half
    const x = VALUE_LABEL_PIXELS + 2 * AXIS_ROOM.axisTickSize;
    this.area = { x, y: 0, w: width - x - AXIS_ROOM.rightGap, h: height - AXIS_ROOM.xAxisHeight };
    Object.assign(this, { from: from - margin, to: to + margin, top });
    this.secondsPerPixel = (this.to - this.from) / this.area.w;
  }

  x(time) { return this.area.x + (time - this.from) / this.secondsPerPixel; }

  y(value) { return this.area.h * (1 - value / this.top); }

  timeAt(x) { return this.from + (x - this.area.x) * this.secondsPerPixel; }
}
