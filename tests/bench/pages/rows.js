// Draws a table of orders, as long as `?rows=` says.

globalThis.drawRows = () => {
  const length = Number(new URLSearchParams(location.search).get("rows"));
  const row = (n) => `<tr><td>${n}<td>Customer ${n}<td>$${n * 3}.00<td><button>Open</button>`;
  const rows = Array.from({ length }, (_, index) => row(index + 1)).join("");
  document.querySelector("table").innerHTML = `<thead><tr><th>Order<th>Customer<th>Total<th>Action<tbody>${rows}`;
};

drawRows();
