// Light or dark: the system's choice, until the reader makes one.
const STORED = 'faultline.theme';

export function applyTheme() {
  document.documentElement.style.colorScheme = localStorage.getItem(STORED) ?? '';
}

export function toggleTheme() {
  const system = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
  const next = (localStorage.getItem(STORED) ?? system) === 'dark' ? 'light' : 'dark';
  if (next === system) localStorage.removeItem(STORED);
  else localStorage.setItem(STORED, next);
  applyTheme();
}
