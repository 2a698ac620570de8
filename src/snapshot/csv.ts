// Table cells as CSV that a spreadsheet cannot mistake for formulas.

function cell(text: string): string {
  const formula = /^\s*[=+\-@＝＋－＠]|^[\t\r]/.test(text) && !/^[+-]\d[\d,.]*%?$/.test(text);
  const safe = formula ? `'${text}` : text;
  return /[",;\t\r\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}

export function toCsv(rows: readonly string[][]): string {
  return rows.map((row) => row.map(cell).join(",")).join("\n");
}
