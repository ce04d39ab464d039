// Draws each .timeline element from the JSON inside it: one core's pipes in detail, and every core
// in outline below.
'use strict';

class Timeline {
  static LEFT = 64;
  static AXIS = 22;
  static LANE = 26;
  static GAP = 14;

  constructor(element) {
    this.data = JSON.parse(element.querySelector('script').textContent);
    const {cores, pipes, lines} = this.data;
    this.byCore = Array.from({length: cores}, () => []);
    for (const [core, line, start, end, busy = end - start, count = 1] of this.data.spans) {
      const [pipe, call, place, callers] = lines[line];
      this.byCore[core].push({pipe, call, place, callers, start, end, busy, count});
    }
    this.core = 0;
    this.row = cores > 16 ? 8 : 16;
    this.outlineTop = Timeline.AXIS + pipes.length * Timeline.LANE + Timeline.GAP;
    this.height = this.outlineTop + (cores > 1 ? cores * this.row + 8 : 0);
    this.build(element);
    this.listen();
    this.show(0, this.data.task);
  }

  build(element) {
    const add = (tag, properties) =>
      element.appendChild(Object.assign(document.createElement(tag), properties));
    this.select = add('select', {ariaLabel: 'Core', onchange: () => this.pick(this.select.selectedIndex)});
    this.byCore.forEach((_, core) => this.select.add(new Option(`Core ${core}`)));
    add('button', {textContent: 'Zoom in', onclick: () => this.zoom(0.5, 0.5)});
    add('button', {textContent: 'Zoom out', onclick: () => this.zoom(2, 0.5)});
    add('button', {textContent: 'Whole task', onclick: () => this.show(0, this.data.task)});
    add('button', {textContent: 'Start', onclick: () => this.showStart()});
    const merged = this.data.spans.some(span => span.length > 4) ?
      ' After the start, neighbouring calls are merged, and paler where their pipe is less busy.' : '';
    add('span', {className: 'note', textContent: 'Drag to pan, Ctrl and wheel to zoom.' + merged});
    this.canvas = add('canvas', {});
    this.canvas.style.height = `${this.height}px`;
    this.readout = add('output', {});
  }

  listen() {
    this.canvas.onwheel = event => {
      if (!event.ctrlKey) return;
      event.preventDefault();
      this.zoom(Math.exp(event.deltaY / 300), (event.offsetX - Timeline.LEFT) / this.width());
    };
    this.canvas.onpointermove = event => {
      if (!event.buttons) return this.describe(event.offsetX, event.offsetY);
      this.show(this.from - event.movementX * this.length / this.width(), this.length);
    };
    this.canvas.onclick = event => this.pick(Math.floor((event.offsetY - this.outlineTop) / this.row));
    new ResizeObserver(() => this.draw()).observe(this.canvas);
  }

  // As much as can be told apart.
  showStart() {
    const ends = this.byCore[this.core].map(span => span.end).sort((a, b) => a - b);
    this.show(0, ends[Math.min(200, ends.length - 1)] ?? this.data.task);
  }

  width() { return this.canvas.clientWidth - Timeline.LEFT; }
  x(time) { return Timeline.LEFT + (time - this.from) / this.length * this.width(); }

  pick(core) {
    if (core < 0 || core >= this.data.cores) return;
    this.select.selectedIndex = this.core = core;
    this.draw();
  }

  zoom(factor, anchor) {
    const length = Math.max(0.01, this.length * factor);
    this.show(this.from + anchor * (this.length - length), length);
  }

  show(from, length) {
    this.length = Math.min(length, this.data.task);
    this.from = Math.max(0, Math.min(from, this.data.task - this.length));
    this.draw();
  }

  describe(x, y) {
    const pipe = Math.floor((y - Timeline.AXIS) / Timeline.LANE);
    const span = this.byCore[this.core].find(
      each => each.pipe === pipe && this.x(each.start) - 1 <= x && x <= this.x(each.end) + 1);
    if (!span) return void (this.readout.textContent = '');
    const call = `${span.call} at ${span.place}${span.callers && ` (${span.callers})`}`;
    const time = `${(span.end - span.start).toFixed(3)} us, from ${span.start.toFixed(3)} us`;
    this.readout.textContent = span.count === 1 ? `${call}: ${time}` :
      `${span.count} calls, busy for ${span.busy.toFixed(3)} of ${time}; the longest is ${call}`;
  }

  draw() {
    const {LEFT, AXIS, LANE} = Timeline;
    this.canvas.width = this.canvas.clientWidth * devicePixelRatio;
    this.canvas.height = this.height * devicePixelRatio;
    const pen = this.canvas.getContext('2d');
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = '11px system-ui, sans-serif';
    pen.textBaseline = 'middle';
    const style = getComputedStyle(this.canvas);
    const colour = name => style.getPropertyValue(`--${name}`);
    const colours = this.data.pipes.map(colour);

    this.drawAxis(pen, colour);
    const drawSpan = (span, top, height) => {
      const left = Math.max(LEFT, this.x(span.start));
      const width = Math.min(this.x(span.end), this.canvas.clientWidth) - left;
      if (width <= 0) return;
      pen.fillStyle = colours[span.pipe];
      pen.globalAlpha = span.count === 1 ? 1 : Math.max(0.1, span.busy / (span.end - span.start));
      pen.fillRect(left, top, width > 3 && span.count === 1 ? width - 1 : Math.max(width, 0.3), height);
      pen.globalAlpha = 1;
      if (height < 12 || span.count > 1 || pen.measureText(span.call).width + 8 > width) return;
      pen.fillStyle = colour('card');
      pen.fillText(span.call, left + 4, top + height / 2);
    };
    for (const span of this.byCore[this.core]) drawSpan(span, AXIS + span.pipe * LANE, LANE - 4);
    pen.fillStyle = colour('quiet');
    this.data.pipes.forEach((name, pipe) => pen.fillText(name, 0, AXIS + (pipe + 0.45) * LANE));
    if (this.data.cores === 1) return;

    const stripe = this.row / this.data.pipes.length;
    this.byCore.forEach((spans, core) => {
      const top = this.outlineTop + core * this.row;
      for (const span of spans) drawSpan(span, top + span.pipe * stripe, stripe);
      pen.fillStyle = colour('quiet');
      if (this.row > 8 || core % 4 === 0) pen.fillText(`Core ${core}`, 0, top + this.row / 2);
      if (core === this.core) pen.fillRect(LEFT - 8, top, 4, this.row);
    });
  }

  drawAxis(pen, colour) {
    const rough = this.length / (this.width() / 110);
    const decade = 10 ** Math.floor(Math.log10(rough));
    const step = decade * ([1, 2, 5].find(each => each * decade >= rough) ?? 10);
    for (let tick = Math.ceil(this.from / step); tick * step <= this.from + this.length; ++tick) {
      const x = Math.round(this.x(tick * step));
      pen.fillStyle = colour('rule');
      pen.fillRect(x, 4, 1, this.height);
      pen.fillStyle = colour('quiet');
      pen.fillText(`${+(tick * step).toPrecision(8)} us`, x + 4, 10);
    }
  }
}

document.querySelectorAll('.timeline').forEach(element => new Timeline(element));
