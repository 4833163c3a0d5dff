// Before the page is drawn, so that it never flashes in the other theme.
try {
  if (localStorage.theme) document.documentElement.dataset.theme = localStorage.theme;
} catch { /* Storage is switched off, so the system's theme stands. */ }
