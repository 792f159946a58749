// The page's three switches. Each choice is kept in the address, so a reload keeps it.
const map = document.querySelector('kasugai-map');
const form = document.querySelector('form');
const canonical = document.head.appendChild(
  Object.assign(document.createElement('link'), { rel: 'canonical' }),
);
const translated = [...document.querySelectorAll('[data-en]')];

function apply() {
  const { city, mode, lang } = Object.fromEntries(new FormData(form));
  const suffix = lang === 'en' ? '.en' : '';

  document.documentElement.lang = lang;
  // Share links keep these parameters, and not the mode.
  canonical.href = `?${new URLSearchParams({ city, lang })}`;
  for (const element of translated) element.textContent = element.dataset[lang];
  // Drawings and routes stay with the city in either language.
  map.setAttribute('storage-key', `demo ${city}`);
  map.setAttribute('src', `${city}/city${suffix}.kasc`);
  map.setAttribute('config', `${city}/kasugai${suffix}.json`);
  map.setAttribute('mode', mode);
}

for (const element of translated) element.dataset.ja = element.textContent;
for (const [name, value] of new URLSearchParams(location.search)) {
  const select = form.elements.namedItem(name);

  if ([...(select?.options ?? [])].some((option) => option.value === value)) select.value = value;
}
apply();

document.addEventListener('change', ({ target }) => {
  if (target.form !== form) return;

  history.replaceState(null, '', `?${new URLSearchParams(new FormData(form))}`);
  apply();
});
map.addEventListener('kasugai-project-changed', ({ detail }) => {
  document.title = document.querySelector('h1').textContent = detail.title;
});
