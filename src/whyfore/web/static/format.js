// Numbers and names for labels. Whole sentences come from the server.

/** With as many decimals as a quantity that varies by `spread` needs. */
export function number(value, spread = Math.abs(value)) {
  const decimals = spread ? Math.min(Math.max(1 - Math.floor(Math.log10(spread)), 0), 10) : 0;
  const digits = { minimumFractionDigits: decimals, maximumFractionDigits: decimals, signDisplay: "negative" };
  return value.toLocaleString("en", digits).replace("-", "−");
}

export function signed(value, spread) {
  const text = number(value, spread);
  return value > 0 && /[1-9]/.test(text) ? `+${text}` : text;
}

export const percent = (chance) => (chance < 0.01 ? "under 1%" : chance > 0.99 ? "over 99%" : `${Math.round(100 * chance)}%`);

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export const capital = (text) => (/^\S*\p{Lu}/u.test(text) ? text : text.charAt(0).toUpperCase() + text.slice(1));

export const edgeName = ({ cause, effect }) => `${cause} → ${effect}`;

export const unitOf = (series) => (series.kind === "unmeasured" ? "not measured" : series.unit);

/** The class and the mark of each direction. */
export const WAYS = { 1: ["raises", "+"], "-1": ["lowers", "−"], 0: ["unclear", "?"] };
