// The part of the practice shop that docs/browser.md scrapes. Each route has a difficulty of its own.
const view = document.querySelector("#app");
const $ = css => view.querySelector(css);
const get = async url => (await fetch(url)).json();
const safe = text => text.replace(/[&<"]/g, sign => `&#${sign.charCodeAt()};`);
const row = (book, style = "") =>
  `<li style="${style}"><a href="${book.path}">${safe(book.title)}</a> <b>£${book.price.amount.toFixed(2)}</b></li>`;

async function everyBook(page = 1) {
  const {books} = await get(`/api/books?page=${page}`);
  return books.length ? [...books, ...await everyBook(page + 1)] : [];
}

customElements.define("book-card", class extends HTMLElement {
  connectedCallback() {
    this.attachShadow({mode: "open"}).innerHTML = `<h2><slot></slot></h2><p>£${this.getAttribute("price")}</p>`;
  }
});

const routes = {
  async search() {
    const subjects = await get("/api/subjects"), books = await everyBook();
    view.innerHTML = `<p id="banner">We use one cookie. <button onclick="banner.remove()">Fine</button></p>
      <form><select id="subject">${subjects.map(one => `<option value="${one.id}">${one.name}`).join("")}</select>
      <label>Up to £ <input id="most" value="20"></label><button>Search</button></form><ul id="books"></ul>`;
    $("form").onsubmit = event => {
      event.preventDefault();
      const found = books.filter(book => book.subject == $("#subject").value && book.price.amount <= $("#most").value);
      $("ul").innerHTML = found.map(book => row(book)).join("");
    };
  },
  shelves() {
    view.innerHTML = `<ul id="books"></ul><button id="next">Next</button>`;
    let page = 0, shown = 0;
    ($("#next").onclick = async () => {
      const {books, total} = await get(`/api/books?page=${++page}`);
      $("ul").innerHTML = books.map(book => row(book)).join("");
      $("#next").disabled = (shown += books.length) >= total;
    })();
  },
  async all() {
    const books = await everyBook();
    view.innerHTML = `<div style="height: 400px; overflow: auto">
      <ul id="books" style="position: relative; margin: 0; height: ${books.length * 40}px"></ul></div>`;
    ($("div").onscroll = () => {
      const first = Math.floor($("div").scrollTop / 40), place = n => `position: absolute; top: ${(first + n) * 40}px`;
      $("ul").innerHTML = books.slice(first, first + 12).map((book, n) => row(book, place(n))).join("");
    })();
  },
  async cards(page = 1) {
    const {books} = await get(`/api/books?page=${page}`);
    view.innerHTML = books.map(book => `<book-card price="${book.price.amount}">${safe(book.title)}</book-card>`).join("")
      + (books.length ? `<a class="next" href="#/cards/${+page + 1}">More</a>` : "");
  },
  "sign-in"() {
    view.innerHTML = `<p>The user is <b>reader</b> and the password is <b>bookworm</b>.</p>
      <input id="user"> <input id="password" type="password"> <button id="enter">Sign in</button>`;
    $("#enter").onclick = async () => {
      const body = new URLSearchParams({token: view.dataset.token, user: $("#user").value, password: $("#password").value});
      location = (await fetch("/login", {method: "POST", body})).url;
    };
  },
};

(onhashchange = () => {
  const [, name, page] = location.hash.split("/");
  (routes[name] ?? routes.shelves)(page);
})();
