// Edits a widget's table. It moves a piece at once, writes the form, and lets the server redraw.
//
// Points are in inches, with y upwards. The picture has its own units, with y downwards.
// A piece's shape is its corners, or one [x, y, radius] for a base.

import "./copying.js";
import { bearing, centreOf, distance, formatNumber, pointAlong, rotate, snap, toHundredths } from "./table-geometry.js";

const UNITS_PER_INCH = 20;
const PAUSE_MS = 70;
const TEXT_PIXELS = 12;
const DRAG_START_PIXELS = 3;
const HANDLE_PIXELS = 8;
const TERRAIN_REACH_PIXELS = 8;
// How near a pointer must be to take a base or a handle. Over terrain it must be nearer.
const GRAB_PIXELS = 11;
const GRAB_OVER_TERRAIN_PIXELS = 4;
const TURN_DEGREES = 15;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

const findAll = (root, selector) => [...root.querySelectorAll(selector)];
const toPicture = ([x, y]) => [x * UNITS_PER_INCH, -y * UNITS_PER_INCH];
const toInches = ([x, y]) => [x / UNITS_PER_INCH, -y / UNITS_PER_INCH];
const shapeOf = (piece) => piece.dataset.geometry.split(" ").map((point) => point.split(",").map(Number));
const isBase = (piece) => !piece.dataset.geometry.includes(" ");

class TableEditor {
  constructor(form) {
    this.form = form;
    this.board = form.querySelector(".board");
    this.view = null; // The picture's viewBox: [x, y, width, height].
    this.isZoomed = false;
    this.pieceCount = 0;
    this.drag = null;
    this.undoStack = [];
    this.lastSnapshot = null;
    this.listen();
    this.afterRedraw();
  }

  // A reply may replace these elements, so they are looked up each time.
  get svg() { return this.board.firstElementChild; }
  get tools() { return this.form.querySelector(".board-tools"); }
  get picker() { return this.form.elements._selected; }
  get pieces() { return findAll(this.svg, ".piece"); }
  get selectedPiece() { return this.pieceAt(this.picker.value); }

  get inchesPerPixel() {
    return this.view[2] / UNITS_PER_INCH / (this.board.clientWidth || 1);
  }

  pieceAt(path) {
    return this.svg.querySelector(`[data-piece="${CSS.escape(path)}"]`);
  }

  handlesOf(path) {
    return findAll(this.svg, `[data-owner="${CSS.escape(path)}"]`);
  }

  listen() {
    const { board, form } = this;
    board.addEventListener("pointerdown", (event) => this.startDrag(event));
    board.addEventListener("pointermove", (event) => this.followPointer(event));
    board.addEventListener("pointerup", () => this.endDrag({ isCancelled: false }));
    board.addEventListener("pointercancel", () => this.endDrag({ isCancelled: true }));
    board.addEventListener("keydown", (event) => this.onBoardKey(event));
    // Only a touch on something that moves is held back from scrolling the page.
    board.addEventListener("touchstart", (event) => {
      if (this.drag?.move) event.preventDefault();
    }, { passive: false });

    form.addEventListener("widget:updated", () => this.afterRedraw());
    form.addEventListener("click", (event) => this.onClick(event));
    form.addEventListener("submit", () => setTimeout(() => this.markUndoButton()));
    form.addEventListener("input", ({ target }) => this.renameInPicker(target));
    form.addEventListener("keydown", (event) => this.onToolKey(event));
    new ResizeObserver(() => this.setView(this.view)).observe(board);
  }

  // The form

  // The table as it stands: its fields as text that can be compared, and all that shows them.
  snapshot() {
    const prefix = `${this.form.dataset.table}.`;
    const pairs = [...new FormData(this.form)].filter(([name, value]) => name.startsWith(prefix) && value);
    return {
      fields: JSON.stringify(pairs.sort()),
      svg: this.svg.cloneNode(true),
      tools: this.tools.cloneNode(true),
      selectedPath: this.picker.value,
    };
  }

  recordUndoStep() {
    const snapshot = this.snapshot();
    if (this.lastSnapshot && snapshot.fields !== this.lastSnapshot.fields) this.undoStack.push(this.lastSnapshot);
    this.lastSnapshot = snapshot;
    this.markUndoButton();
  }

  markUndoButton() {
    const canUndo = this.undoStack.length > 0 || this.waitingPresses.length > 0;
    this.form.querySelector("[data-do=undo]").ariaDisabled = String(!canUndo);
  }

  // The presses of the table's buttons that no reply has answered yet.
  get waitingPresses() {
    const onTable = `[value^="${this.form.dataset.table}."]`;
    return findAll(this.form, `.presses :is(${onTable}, [name=_place], [name=_resize])`);
  }

  // It needs no reply: the picture and the fields are put back as they were.
  undo() {
    const press = this.waitingPresses.at(-1);
    if (press) {
      press.remove();
    } else {
      this.recordUndoStep();
      const earlier = this.undoStack.pop();
      if (!earlier) return;
      this.svg.replaceWith(earlier.svg);
      this.tools.replaceWith(earlier.tools);
      this.picker.value = earlier.selectedPath;
      this.setView(this.view);
      this.lastSnapshot = this.snapshot();
    }
    this.markUndoButton();
    this.requestRedraw(0);
  }

  setField(name, value) {
    let input = this.form.querySelector(`[name="${CSS.escape(name)}"]`);
    if (!input) {
      input = document.createElement("input");
      input.type = "hidden";
      input.name = name;
      this.tools.querySelector("[data-key=pieces]").append(input);
    }
    input.value = value;
  }

  // widget.js sends the request.
  requestRedraw(delay = PAUSE_MS) {
    this.form.dispatchEvent(new CustomEvent("widget:changed", { bubbles: true, detail: { delay } }));
  }

  select(path) {
    if (this.picker.value === path) return;
    this.picker.value = path;
    for (const piece of this.pieces) piece.classList.toggle("selected", piece.dataset.piece === path);
    this.form.querySelector(".board-news").textContent = this.picker.selectedOptions[0].text;
    this.requestRedraw();
  }

  selectNext({ backwards }) {
    const { options, selectedIndex } = this.picker;
    const step = backwards ? options.length - 1 : 1;
    this.select(options[(selectedIndex + step) % options.length].value);
  }

  renameInPicker({ name, value }) {
    const isSelectedName = name === `${this.picker.value}.name`;
    if (isSelectedName && value.trim()) this.picker.selectedOptions[0].text = value;
  }

  // The view

  // The view holds still while a piece is dragged, when zoomed, and while it shows the same pieces
  // as before. Otherwise it follows the server's, which the labels were placed for.
  afterRedraw() {
    this.fittedView = this.svg.getAttribute("viewBox").split(" ").map(Number);
    const hasSamePieces = this.pieces.length === this.pieceCount;
    this.pieceCount = this.pieces.length;
    const holdsStill = this.view && (this.drag || this.isZoomed || (hasSamePieces && this.showsEveryPiece()));
    this.setView(holdsStill ? this.view : this.fittedView);
    this.drawCornerHandles();
    if (!this.drag) this.recordUndoStep();
  }

  showsEveryPiece() {
    const [left, top, width, height] = this.view;
    return this.pieces.every((piece) => {
      const box = piece.getBBox(); // With its label.
      return box.x >= left && box.x + box.width <= left + width && box.y >= top && box.y + box.height <= top + height;
    });
  }

  setView(view) {
    this.view = view;
    this.svg.setAttribute("viewBox", view.join(" "));
    if (this.board.clientWidth) {
      this.svg.setAttribute("font-size", TEXT_PIXELS * this.inchesPerPixel * UNITS_PER_INCH);
    }
  }

  // Scales the view. A factor under 1 zooms in, on the selected piece if there is one.
  zoom(factor) {
    const [left, top, width, height] = this.view;
    let centre = [left + width / 2, top + height / 2];
    if (factor < 1 && this.selectedPiece) centre = toPicture(centreOf(shapeOf(this.selectedPiece)));
    const newWidth = width * factor;
    const newHeight = height * factor;
    this.isZoomed = true;
    this.setView([centre[0] - newWidth / 2, centre[1] - newHeight / 2, newWidth, newHeight]);
  }

  zoomToFit() {
    this.isZoomed = false;
    this.setView(this.fittedView);
  }

  pan(from, to) {
    const [left, top, width, height] = this.view;
    const [dx, dy] = toPicture([to[0] - from[0], to[1] - from[1]]);
    this.isZoomed = true;
    this.setView([left - dx, top - dy, width, height]);
  }

  drawCornerHandles() {
    for (const handle of findAll(this.svg, ".corner")) handle.remove();
    const piece = this.selectedPiece;
    if (!piece || isBase(piece)) return;
    for (const [index, corner] of shapeOf(piece).entries()) {
      const [cx, cy] = toPicture(corner);
      const attributes = { class: "handle corner", cx, cy, r: ".4em", "data-corner": index };
      const handle = document.createElementNS(this.svg.namespaceURI, "circle");
      for (const [name, value] of Object.entries(attributes)) handle.setAttribute(name, value);
      this.svg.append(handle);
    }
  }

  // Moving things

  // Gives a piece a new shape, in the picture and in the form.
  place(path, shape) {
    const piece = this.pieceAt(path);
    if (!piece) return;
    piece.dataset.drawnAt ??= centreOf(shapeOf(piece)).join(",");
    const [drawnX, drawnY] = piece.dataset.drawnAt.split(",").map(Number);
    piece.dataset.geometry = shape.map((point) => point.map(formatNumber).join(",")).join(" ");

    // Until the server redraws them, these are translated from where it drew them.
    const followers = isBase(piece) ? [piece, ...this.handlesOf(path)] : findAll(piece, "text");
    const [x, y] = centreOf(shape);
    const [dx, dy] = toPicture([x - drawnX, y - drawnY]);
    for (const element of followers) element.setAttribute("transform", `translate(${dx} ${dy})`);

    if (isBase(piece)) {
      this.setField(`${path}.x`, formatNumber(x));
      this.setField(`${path}.y`, formatNumber(y));
    } else {
      const corners = shape.map((corner) => toPicture(corner).join(" "));
      piece.firstElementChild.setAttribute("d", `M${corners.join("L")}Z`);
      this.setField(`${path}.polygon`, piece.dataset.geometry);
      this.drawCornerHandles();
    }
    this.requestRedraw();
  }

  // Places a piece at an offset from an earlier shape. A model snaps to the others' bases.
  shift(path, oldShape, [dx, dy], inchesPerPixel) {
    const shape = oldShape.map(([x, y, ...radius]) => [x + dx, y + dy, ...radius]);
    const piece = this.pieceAt(path);
    const models = findAll(this.svg, ".piece:not(.marker)").filter(isBase);
    if (models.includes(piece)) {
      const otherBases = models.filter((model) => model !== piece).map((model) => shapeOf(model)[0]);
      const radius = shape[0][2];
      const [x, y] = snap(shape[0], otherBases, inchesPerPixel);
      shape[0] = [x, y, radius];
    }
    this.place(path, shape);
  }

  // Sets a field that holds an angle, and turns its handle to match.
  setAngle(field, degrees) {
    const handle = this.svg.querySelector(`[data-turns="${CSS.escape(field)}"]`);
    if (handle) {
      const [x, y] = toPicture(this.pivotOf(handle));
      handle.dataset.drawnAt ??= handle.dataset.angle;
      handle.dataset.angle = degrees;
      handle.setAttribute("transform", `rotate(${handle.dataset.drawnAt - degrees} ${x} ${y})`);
    }
    this.setField(field, formatNumber(Math.round(degrees * 10) / 10));
    this.requestRedraw();
  }

  pivotOf(handle) {
    return shapeOf(this.pieceAt(handle.dataset.owner))[0];
  }

  aimHandle(handle, point) {
    this.setAngle(handle.dataset.turns, bearing(this.pivotOf(handle), point));
  }

  turnHandle(handle, degrees) {
    if (handle) this.setAngle(handle.dataset.turns, Number(handle.dataset.angle) + degrees);
  }

  turnSelected(degrees) {
    const path = this.picker.value;
    const piece = this.selectedPiece;
    if (piece && !isBase(piece)) this.place(path, rotate(shapeOf(piece), degrees));
    else this.turnHandle(this.handlesOf(path).at(-1), degrees);
  }

  // Pointers

  pointFromScreen({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(this.svg.getScreenCTM().inverse());
    return toInches([x, y]);
  }

  covers(outline, point) {
    const svgPoint = this.svg.createSVGPoint();
    [svgPoint.x, svgPoint.y] = toPicture(point);
    return outline.isPointInFill(svgPoint);
  }

  // What is under a point: the nearest base or handle within a finger's width, or else terrain.
  elementAt(point) {
    const nearest = this.nearestBaseOrHandle(point);
    const terrain = this.terrainAt(point);
    // Small terrain would otherwise be all handles.
    if (terrain && nearest.element?.dataset.corner && this.isNearerMiddle(point, nearest.element)) return terrain;
    const reachPixels = terrain ? GRAB_OVER_TERRAIN_PIXELS : GRAB_PIXELS;
    return nearest.gap < reachPixels * this.inchesPerPixel ? nearest.element : terrain;
  }

  isNearerMiddle(point, cornerHandle) {
    const shape = shapeOf(this.selectedPiece);
    const corner = shape[Number(cornerHandle.dataset.corner)];
    return distance(point, centreOf(shape)) < 2 * distance(point, corner);
  }

  nearestBaseOrHandle(point) {
    let nearest = { gap: Infinity, element: null };
    for (const piece of this.pieces.filter(isBase)) {
      const [base] = shapeOf(piece);
      const gap = distance(point, base) - base[2];
      if (gap < nearest.gap) nearest = { gap, element: piece };
    }
    for (const dot of findAll(this.svg, ".handle circle, .corner")) {
      const { x, y, width, height } = dot.getBoundingClientRect();
      const centre = this.pointFromScreen({ clientX: x + width / 2, clientY: y + height / 2 });
      const gap = distance(point, centre) - HANDLE_PIXELS * this.inchesPerPixel;
      if (gap < nearest.gap) nearest = { gap, element: dot.closest(".handle") };
    }
    return nearest;
  }

  // The topmost terrain on or just beside a point.
  terrainAt(point) {
    const reach = TERRAIN_REACH_PIXELS * this.inchesPerPixel;
    const around = [0, 90, 180, 270].map((degrees) => pointAlong(point, degrees, reach));
    const probes = [point, ...around];
    const terrain = this.pieces.filter((piece) => !isBase(piece));
    return terrain.findLast((piece) => probes.some((probe) => this.covers(piece.firstElementChild, probe)));
  }

  startDrag(event) {
    if (event.button || !event.isPrimary) return;
    const start = this.pointFromScreen(event);
    const element = this.elementAt(start);
    const move = this.dragAction(element, start, event.pointerType === "touch");
    this.drag = { start, element, move, clientX: event.clientX, clientY: event.clientY, hasMoved: false };
    if (move) this.board.setPointerCapture(event.pointerId);
  }

  // The function that a drag calls with each new point, or null if the page should scroll instead.
  dragAction(element, start, isTouch) {
    if (element?.dataset.turns) return (point) => this.aimHandle(element, point);

    if (element?.dataset.corner) {
      const path = this.picker.value;
      const shape = shapeOf(this.selectedPiece);
      const index = Number(element.dataset.corner);
      return (point) => this.place(path, shape.with(index, point.map(toHundredths)));
    }

    // Terrain can fill the picture, so a finger drags it only once a tap has picked it.
    if (element && (isBase(element) || !isTouch || element.matches(".selected"))) {
      const path = element.dataset.piece;
      const shape = shapeOf(element);
      return ([x, y]) => {
        const offset = [x - start[0], y - start[1]].map(toHundredths);
        this.select(path);
        this.shift(path, shape, offset, this.inchesPerPixel);
      };
    }

    if (isTouch && !this.isZoomed) return null;
    return (point) => this.pan(start, point);
  }

  followPointer(event) {
    if (!event.isPrimary) return;
    const { drag } = this;
    if (!drag) {
      const element = this.elementAt(this.pointFromScreen(event));
      this.board.classList.toggle("grabs", Boolean(element));
      return;
    }
    const pixelsMoved = Math.hypot(event.clientX - drag.clientX, event.clientY - drag.clientY);
    if (pixelsMoved > DRAG_START_PIXELS) drag.hasMoved = true;
    if (drag.hasMoved) drag.move?.(this.pointFromScreen(event));
  }

  endDrag({ isCancelled }) {
    const { drag } = this;
    if (!drag) return;
    this.drag = null;
    if (!isCancelled && !drag.hasMoved) this.tap(drag.element, drag.start);
    this.recordUndoStep();
  }

  // A tap selects a piece, aims at a point on a band, or clears the selection.
  tap(element, point) {
    const aim = this.svg.querySelector(".aim");
    if (element?.dataset.piece) {
      this.select(element.dataset.piece);
    } else if (aim && findAll(this.svg, ".band").some((band) => this.covers(band, point))) {
      this.aimHandle(aim, point);
    } else if (!element) {
      this.select("");
    }
  }

  // Keys and buttons

  onBoardKey(event) {
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const path = this.picker.value;
    const piece = this.selectedPiece;
    if (event.altKey) return;
    if (event.ctrlKey || event.metaKey) {
      if (key !== "z") return;
      this.undo();
    } else if (key in ARROWS && piece) {
      const inches = event.shiftKey ? 1 : 0.1;
      const offset = ARROWS[key].map((direction) => direction * inches);
      this.shift(path, shapeOf(piece), offset, 0);
    } else if (key === "n") {
      this.selectNext({ backwards: event.shiftKey });
    } else if (key === "q" || key === "e") {
      this.turnSelected(key === "q" ? TURN_DEGREES : -TURN_DEGREES);
    } else if (key === "a" || key === "d") {
      const degrees = event.shiftKey ? 5 : 1;
      this.turnHandle(this.svg.querySelector(".aim"), key === "a" ? degrees : -degrees);
    } else if (key === "Delete" || key === "Backspace") {
      this.tools.querySelector(`[name=_remove][value="${CSS.escape(path)}"]`)?.click();
    } else {
      return;
    }
    event.preventDefault();
  }

  // Enter in a tool's field presses that tool's button, and not the form's first.
  onToolKey(event) {
    if (event.key !== "Enter" || !event.target.matches(".tool input")) return;
    const button = event.target.closest(".tool").querySelector("button");
    if (!button) return;
    event.preventDefault();
    button.click();
  }

  onClick({ target }) {
    const button = target.closest("button, a");
    if (!button) return;
    const actions = {
      undo: () => this.undo(),
      in: () => this.zoom(2 / 3),
      out: () => this.zoom(3 / 2),
      fit: () => this.zoomToFit(),
      left: () => this.turnSelected(TURN_DEGREES),
      right: () => this.turnSelected(-TURN_DEGREES),
    };
    actions[button.dataset.do]?.();
    if (button.name === "_remove") this.board.focus({ preventScroll: true }); // The button is about to go.

    // A link to one of a piece's facts selects the piece.
    const piecePath = button.dataset.fact?.replace(/\.\w+$/, "");
    if (piecePath && this.pieceAt(piecePath)) this.select(piecePath);
  }
}

const formsWithEditors = new WeakSet();

function startEditors() {
  for (const form of findAll(document, "form[data-table]")) {
    if (formsWithEditors.has(form)) continue;
    new TableEditor(form);
    formsWithEditors.add(form);
  }
}

startEditors();
// The preview of an article brings new widgets.
document.addEventListener("htmx:afterProcessNode", ({ target }) => {
  if (target.matches("form")) startEditors();
});
