"use strict";
const form = document.getElementById("filter");
const findings = [...document.querySelectorAll("article")].map((element) => ({
  element,
  text: element.textContent.toLowerCase(),
}));

function filter() {
  const words = form.elements.text.value.toLowerCase().split(/\s+/);
  const choices = [...form.querySelectorAll("select")].filter((s) => s.value);
  let shown = 0;
  for (const { element, text } of findings) {
    element.hidden = !(
      choices.every((s) => element.dataset[s.name] === s.value) &&
      words.every((word) => text.includes(word))
    );
    shown += !element.hidden;
  }
  form.elements.shown.value = `${shown} of ${findings.length}`;
}

form.addEventListener("input", filter);
form.addEventListener("submit", (event) => event.preventDefault());
// A total leads to its findings, and a mark to one that may be filtered out.
document.addEventListener("click", (event) => {
  const link = event.target.closest(".totals a, .tree a");
  if (!link) return;
  form.reset();
  for (const [name, value] of Object.entries(link.dataset))
    form.elements[name].value = value;
  filter();
});
filter();
