// Runs in each document before its own scripts, and gives Python the functions at the end.
(() => {
  // Taken now, as old scripts use these names for their own things.
  const {Event, Map, Node, Set, requestAnimationFrame, setTimeout} = window;
  const inert = () => document.implementation.createHTMLDocument("");
  const hasShadows = () => [...document.querySelectorAll("*")].some(element => element.shadowRoot);
  const parentOf = node => node.assignedSlot ?? node.parentElement ?? node.parentNode?.host;
  const frame = () => new Promise(requestAnimationFrame);

  // A copy of an element as it is shown: shadow trees in their hosts, slots filled, and no `noscript`.
  function shown(element, originals, home = inert()) {
    const copy = home.importNode(element, element.localName == "template");
    originals?.set(copy, element);
    for (const child of (element.shadowRoot ?? element).childNodes) {
      const isSlot = child.localName == "slot" && child.getRootNode().host;
      for (const node of isSlot ? child.assignedNodes({flatten: true}) : [child]) {
        if (node.nodeType != Node.ELEMENT_NODE) copy.appendChild(home.importNode(node));
        else if (node.localName != "noscript") copy.appendChild(shown(node, originals, home));
      }
    }
    keepState(element, copy);
    return copy;
  }

  // Markup has only what a control held at first. What is shown as dots stays out of it.
  function keepState(control, copy) {
    const {localName: name, type} = control;
    if (name == "option") copy.toggleAttribute("selected", control.selected);
    if (name != "input" && name != "textarea") return;
    if (type == "password") copy.removeAttribute("value");
    else if (type == "checkbox" || type == "radio") copy.toggleAttribute("checked", control.checked);
    else if (type == "file" || control.value == control.defaultValue) return;
    else if (getComputedStyle(control).webkitTextSecurity == "none") copy.defaultValue = control.value;
  }

  function shownDocument(originals) {
    const home = inert();
    if (document.documentElement) home.documentElement.replaceWith(shown(document.documentElement, originals, home));
    return home;
  }

  function select(home, selector) {
    if (!selector.startsWith("xpath:")) return [...home.querySelectorAll(selector)];
    const found = home.evaluate(selector.slice(6), home, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
    const nodes = [...Array(found.snapshotLength).keys()].map(index => found.snapshotItem(index));
    return nodes.filter(node => node.nodeType == Node.ELEMENT_NODE);
  }

  // A copy has no state, so `:checked` and the like match only in the document itself.
  function all(selector) {
    if (!hasShadows()) return select(document, selector);
    const originals = new Map(), found = select(shownDocument(originals), selector);
    return found.length ? found.map(copy => originals.get(copy)) : select(document, selector);
  }

  // The outermost matches of the first selector that has any. One that only our own parser knows has none.
  function items(selectors) {
    for (const selector of selectors) {
      try {
        const found = all(selector).reduce((kept, one) => (kept.at(-1)?.contains(one) || kept.push(one), kept), []);
        if (found.length) return found;
      } catch {}
    }
    return [];
  }

  function contents(elements) {
    const home = hasShadows() && inert();
    return elements.map(element => {
      const root = home ? shown(element, null, home) : element;
      const links = [root, ...root.querySelectorAll("[href], img")];
      return root.textContent.trim() + links.map(one => one.getAttribute("href") ?? one.getAttribute("src")).join("");
    });
  }

  const isEnabled = element => !element.matches(":disabled") && !element.closest("[aria-disabled=true]");
  const isShown = element => element.checkVisibility({visibilityProperty: true});
  const scrolls = element =>
    element.scrollHeight > element.clientHeight && /auto|scroll/.test(getComputedStyle(element).overflowY);

  // The rows that a list has shown while it scrolled: `gone` from the document, and `present` at the last look.
  class Rows {
    gone = [];
    present = [];
    count = 0;

    constructor(selectors, first) {
      this.selectors = selectors;
      let box = parentOf(first);
      while (box && !(scrolls(box) && (box.scrollBy({top: 1, behavior: "instant"}), box.scrollTop))) box = parentOf(box);
      this.box = box ?? document.scrollingElement;
    }

    get bottom() {
      return this.box.scrollHeight - this.box.clientHeight;
    }

    // Up a little first, so that it is a scroll even where it stands.
    async scrollTo(top) {
      for (const to of top == this.box.scrollTop ? [top - 1, top] : [top]) {
        this.box.scrollTo({top: to, behavior: "instant"});
        await frame();
      }
      await frame();
    }

    measure() {
      const top = this.box == document.scrollingElement ? 0 : this.box.getBoundingClientRect().top;
      const elements = items(this.selectors), texts = contents(elements);
      let y = 0;
      const rows = elements.map((element, index) => {
        const box = element.getBoundingClientRect();
        y = box.height ? box.top - top + this.box.scrollTop : y;
        return {element, content: texts[index], x: box.left, y, height: box.height};
      });
      return rows.sort((one, other) => Math.round(one.y - other.y) || one.x - other.x);
    }

    // Whether rows reach over this share of the screen, and no new one looks like a placeholder. Far past the last
    // row, there is nothing to wait for.
    isFilled(share) {
      const {scrollTop: top, clientHeight: screen} = this.box, rows = this.measure();
      const known = new Map(this.present.map(row => [row.element, row.content]));
      const seen = rows.filter(row => row.height && row.y + row.height > top && row.y < top + screen);
      const fresh = seen.filter(row => !row.content || known.get(row.element) != row.content);
      const end = rows.reduce((most, row) => Math.max(most, row.y + row.height * 1.25), 0);
      if (rows.length && end < top - screen && rows.every(row => known.has(row.element))) return true;
      const areDistinct = new Set(fresh.map(row => row.content).filter(Boolean)).size == fresh.length;
      return end >= top + screen * share && (share < 1 || areDistinct);
    }

    // Elements are reused, places shift and rows repeat. So a row is the nearest earlier one with its content, else
    // the one in its place, but only among those after the last that was recognised.
    collect() {
      const rows = this.measure(), earlier = this.present, byContent = new Map(), home = inert();
      if (!rows.length) return;
      earlier.forEach((old, index) => byContent.get(old.content)?.push(index) ?? byContent.set(old.content, [index]));
      const isAt = (row, old) => Math.abs(row.y - old.y) <= row.height / 2 && Math.abs(row.x - old.x) < 2;
      const isReplaced = earlier.length && isAt(rows[0], earlier[0]) && rows[0].element != earlier[0].element
        && earlier[0].content && !rows.some(row => byContent.has(row.content));
      let next = isReplaced ? earlier.length : 0;
      if (isReplaced) this.gone.push(...earlier);
      for (const row of rows) {
        const distance = index => Math.abs(earlier[index].y - row.y);
        const alike = (row.content && byContent.get(row.content) || []).filter(index => index >= next);
        const index = alike.sort((one, other) => distance(one) - distance(other))[0]
          ?? earlier.findIndex((old, index) => index >= next && isAt(row, old));
        const old = earlier[index];
        if (old) this.gone.push(...earlier.slice(next, index)), next = index + 1;
        row.number = old?.number ?? this.count++;
        this.hasEmptied ||= old?.content && !row.content;
        if (old && !row.content) Object.assign(row, {content: old.content, copy: old.copy});
        else row.copy = old?.content == row.content ? old.copy : shown(row.element, null, home);
      }
      if (!next) this.gone.push(...earlier);
      this.present = rows;
      this.ancestors = [];
      for (let one = parentOf(rows[0].element); one; one = parentOf(one)) this.ancestors.push(one);
    }

    // Puts all the rows into a copy of the document, where its first is, or where they last were.
    restore(home, originals) {
      this.collect();
      if (!(this.gone.length || this.hasEmptied)) return;
      const copies = new Map([...originals].map(([copy, original]) => [original, copy]));
      const present = items(this.selectors).map(element => copies.get(element));
      let rows = home.createDocumentFragment();
      const inOrder = [...this.gone, ...this.present].sort((one, other) => one.number - other.number);
      for (const row of inOrder) rows.append(row.copy);
      if (present.length) present[0].before(rows);
      else for (const ancestor of this.ancestors.filter(one => one.localName != "slot")) {
        const parent = copies.get(ancestor) ?? home.importNode(ancestor);
        parent.append(rows);
        if (parent.isConnected) break;
        rows = parent;
      }
      for (const copy of present) copy.remove();
    }
  }

  function texts() {
    const walker = document.createTreeWalker(document, NodeFilter.SHOW_TEXT), found = new Set();
    while (walker.nextNode()) found.add(walker.currentNode.data.trim());
    return found;
  }

  // Shows each screen of a box that has not been shown, but for the last, where more may be loaded. Scripts often wait
  // for scrolling to pause, so it does, for a few seconds in all. Parts may grow once they are seen.
  const passed = new Map();
  async function pass(box) {
    const step = box.clientHeight * 0.9, end = () => box.scrollHeight - 2 * box.clientHeight;
    let top = passed.get(box) ?? 0;
    const screens = Math.ceil((end() - top) / step);
    for (let count = 0; step && top < end() && count < 4 * screens; count++) {
      top = Math.min(top + step, end());
      box.scrollTo({top, behavior: "instant"});
      await frame();
      await new Promise(resolve => setTimeout(resolve, Math.min(150, 3000 / screens)));
    }
    passed.set(box, top);
  }

  let list = null, remembered = [];
  const functions = {
    isLoaded: () => document.readyState == "complete"
      || performance.getEntriesByType("navigation")[0]?.domContentLoadedEventEnd > 0,
    first: css => all(css)[0],
    usable: (css, spent) => all(css).find(one => !spent.includes(one) && isShown(one) && isEnabled(one)),
    // Sites hide the real box behind a prettier one.
    option(css, wanted) {
      const options = all(css).flatMap(box => [...box.options ?? []]).filter(isEnabled);
      const plain = text => text.trim().replace(/\s+/g, " ");
      return options.find(one => plain(one.label) == plain(wanted)) ?? options.find(one => one.value == wanted);
    },
    options: css => all(css).flatMap(box => [...box.options ?? []]).map(one => one.label),
    choose(option) {
      option.selected = true;
      const box = option.closest("select");
      for (const type of ["input", "change"]) box.dispatchEvent(new Event(type, {bubbles: true, composed: true}));
    },
    // Sent as events, since a banner may lie over the button. No other tab can open.
    click(element) {
      element.scrollIntoView({block: "center", behavior: "instant"});
      for (const one of [element.closest("a"), element.form]) if (one?.target == "_blank") one.target = "_self";
      element.focus?.({preventScroll: true});
      for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"])
        element.dispatchEvent(new PointerEvent(type, {bubbles: true, cancelable: true, composed: true, view: window}));
    },
    size() {
      const root = hasShadows() ? shown(document.documentElement) : document.documentElement;
      return [root?.getElementsByTagName("*").length ?? 0, root?.textContent.length ?? 0];
    },
    remember: () => void (remembered = [...texts()]),
    lostText() {
      const now = texts();
      return remembered.reduce((sum, text) => now.has(text) ? sum : sum + text.length, 0);
    },
    hasItems: selectors => items(selectors).length > 0,
    contents: selectors => contents(items(selectors)),
    // A list may scroll inside its own box. Going up a little first makes it a scroll even at the bottom.
    async scrollToEnd() {
      const boxes = [document.scrollingElement, ...all("*").filter(scrolls)].filter(box => box != list?.box);
      if (!list) await Promise.all(boxes.filter(Boolean).map(pass));
      for (const box of boxes) box?.scrollBy({top: -1, behavior: "instant"});
      await frame();
      for (const box of boxes) box?.scrollTo({top: box.scrollHeight, behavior: "instant"});
    },
    async startList(selectors) {
      const [first] = items(selectors);
      list = first && new Rows(selectors, first);
      if (list) list.box.scrollTo({top: 0, behavior: "instant"}), await frame(), await frame();
      return !!list;
    },
    // How many rows it has had, where its bottom is, and where it stands.
    collect: () => (list.collect(), [list.count, list.bottom, list.box.scrollTop]),
    isFilled: share => list.isFilled(share),
    // Screens overlap, so that some row is on both. Gives whether there is a way left to go.
    async scrollScreen(bottom) {
      const from = list.box.scrollTop;
      await list.scrollTo(Math.min(bottom, from + list.box.clientHeight * 0.9));
      return list.box.scrollTop != from && list.box.scrollTop < Math.min(bottom, list.bottom) - 1;
    },
    // The markup, or null if it is too long. A script may have moved the address that links are relative to.
    snapshot(url, most) {
      const originals = list && new Map(), home = shownDocument(originals);
      list?.restore(home, originals);
      list = null;
      if (location.href.split("#")[0] != url && !home.querySelector("base[href]"))
        home.head?.prepend(Object.assign(home.createElement("base"), {href: location.href}));
      const markup = (document.compatMode == "CSS1Compat" ? "<!DOCTYPE html>" : "") + home.documentElement.outerHTML;
      return markup.length > most ? null : markup;
    },
  };
  Object.defineProperty(window, Symbol.for("rubberneck"), {value: functions});
})();
