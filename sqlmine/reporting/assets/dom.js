// Strings become text nodes here, and nothing sets innerHTML, so users' text stays text.
function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.flat().filter((child) => child));
  return made;
}

function embedded(holder) {
  return JSON.parse(holder.querySelector("script").textContent);
}

const number = (value) => value.toLocaleString("en");
