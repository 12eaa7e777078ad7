"use strict";

const data = JSON.parse(document.getElementById("data").textContent);

/** Make an element. Children that are strings become text, never markup. */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

