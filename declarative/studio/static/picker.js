// The only script that runs in the page's frame. It lights elements up, and says which was clicked, by its number.
// It is no module, as a frame without an origin may load none.

(() => {
  const LOOK = `
    * { pointer-events: auto !important; cursor: default !important; user-select: none !important; }
    html { overflow: auto !important; }
    [data-rn-lit] {
      outline: 1.5px solid oklch(62% 0.16 var(--rn-hue) / 70%) !important;
      box-shadow: inset 0 0 0 100vmax oklch(70% 0.16 var(--rn-hue) / 14%) !important;
    }
    [data-rn-lit="selected"] {
      outline: 3px solid oklch(58% 0.2 var(--rn-hue)) !important;
      box-shadow: inset 0 0 0 100vmax oklch(70% 0.18 var(--rn-hue) / 28%) !important;
    }
    [data-rn][data-rn-hover] { outline: 3px dashed #0d9488 !important; cursor: pointer !important; }`;
  const EAGER_PICTURES = 60;
  const look = new CSSStyleSheet();
  look.replaceSync(LOOK);
  document.adoptedStyleSheets = [look];

  const elements = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("[data-rn]")]);
  const byNumber = new Map(elements.map((element) => [Number(element.dataset.rn), element]));
  /** @type {Map<number, string>} */
  let lit = new Map();
  /** @type {Element | undefined} */
  let hovered;
  let isHiding = false;

  /** @param {FromPicker} message */
  function tell(message) {
    parent.postMessage(message, new URL(location.href).origin);
  }

  /**
   * Only what differs is touched, as a page may have thousands of highlights.
   * @param {Highlights} highlights
   */
  function light(highlights) {
    const wanted = new Map();
    for (const { hue, nodes, isSelected } of highlights) {
      for (const node of nodes)
        if (isSelected || !wanted.has(node)) wanted.set(node, `${hue} ${isSelected ? "selected" : ""}`);
    }
    for (const node of lit.keys()) if (!wanted.has(node)) byNumber.get(node)?.removeAttribute("data-rn-lit");
    for (const [node, highlight] of wanted) {
      if (lit.get(node) === highlight) continue;
      const [hue, state] = highlight.split(" ");
      byNumber.get(node)?.style.setProperty("--rn-hue", hue);
      byNumber.get(node)?.setAttribute("data-rn-lit", state);
    }
    lit = wanted;
  }

  /** @param {Element} element */
  function ownTexts(element) {
    return [...element.childNodes].filter((node) => node instanceof Text && node.data.trim());
  }

  /**
   * The text or picture that is seen there, even under a link that covers a whole card.
   * @param {Point} point
   */
  function elementAt({ x, y }) {
    const stack = document.elementsFromPoint(x, y).filter((one) => one.matches("[data-rn]:not(html, body)"));
    const range = new Range();
    /** @param {Node} text */
    const isThere = (text) => {
      range.selectNode(text);
      return [...range.getClientRects()].some(
        (box) => box.left <= x && x <= box.right && box.top <= y && y <= box.bottom,
      );
    };
    if (isHiding) return floating(stack[0]) ?? stack[0];
    const layer = stack.filter((one) => floating(one) === floating(stack[0]));
    return layer.find((one) => one.localName === "img" || ownTexts(one).some(isThere)) ?? stack[0];
  }

  /**
   * The banner or dialog that it is in.
   * @param {Element | null | undefined} element
   * @returns {Element | undefined}
   */
  function floating(element) {
    if (!element || element === document.body) return undefined;
    return floating(element.parentElement) ?? (getComputedStyle(element).position === "fixed" ? element : undefined);
  }

  /** @param {Element | undefined} element */
  function hover(element) {
    hovered?.removeAttribute("data-rn-hover");
    hovered = element;
    hovered?.setAttribute("data-rn-hover", "");
  }

  /** @param {Point} point */
  function pick({ x, y }) {
    const closed = hovered?.closest("details:not([open])");
    if (closed) closed.setAttribute("open", "");
    else if (hovered && !isHiding) tell({ pick: { node: Number(hovered.getAttribute("data-rn")), x, y } });
    else if (hovered) {
      /** @type {HTMLElement} */ (hovered).style.setProperty("display", "none", "important");
      tell({ didHide: true });
    }
  }

  /**
   * To the next text or picture; from nowhere, to the first that is in view.
   * @param {number} by
   */
  function move(by) {
    const from = elements.indexOf(/** @type {HTMLElement} */ (hovered));
    const ahead = by > 0 || from < 0 ? elements.slice(from + 1) : elements.slice(0, from).reverse();
    const found = ahead.find((one) => {
      const isValue = (one.localName === "img" || ownTexts(one).length) && one.checkVisibility();
      return isValue && (from >= 0 || one.getBoundingClientRect().top >= 0);
    });
    if (found) hover(found);
    hovered?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  addEventListener("mousemove", (event) => hover(elementAt(event)));
  document.documentElement.addEventListener("mouseleave", () => hover(undefined));
  addEventListener("mousedown", (event) => {
    event.preventDefault();
    focus();
  });
  addEventListener("auxclick", (event) => event.preventDefault());
  addEventListener("click", (event) => {
    event.preventDefault();
    hover(elementAt(event));
    pick(event);
  });

  addEventListener("keydown", (event) => {
    const { key, ctrlKey, metaKey, shiftKey } = event;
    const by = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 }[key];
    const box = hovered?.getBoundingClientRect();
    if (by) move(by);
    else if (key === "Enter" && box) pick({ x: box.left, y: box.bottom });
    else if (key === "Escape" || ((ctrlKey || metaKey) && /^[szy]$/i.test(key))) {
      tell({ key: { key, ctrlKey, metaKey, shiftKey } });
    } else return;
    event.preventDefault();
  });

  addEventListener("message", (/** @type {MessageEvent<ToPicker>} */ { source, data }) => {
    if (source !== parent) return;
    isHiding = data.isHiding;
    for (const sheet of document.styleSheets) if (sheet.disabled !== data.isPlain) sheet.disabled = data.isPlain;
    const isFirst = !lit.size && !scrollY;
    light(data.highlights);
    // The list may be far down the page.
    const first = byNumber.get(data.highlights[0]?.nodes[0] ?? -1)?.getBoundingClientRect();
    if (isFirst && first && first.bottom > innerHeight * 0.8) scrollTo(0, first.top - innerHeight * 0.6);
  });

  // In a frame without an origin, a lazy picture loads only once it is in view, and the page jumps.
  for (const picture of [...document.images].slice(0, EAGER_PICTURES)) picture.loading = "eager";
  // The frame is one stop for the Tab key, and the arrow keys move within it.
  for (const element of elements) if (element.tabIndex >= 0) element.tabIndex = -1;
  document.documentElement.tabIndex = 0;
  tell({ isReady: true });
})();
