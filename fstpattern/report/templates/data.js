// The data that page.py put in the page.

const summaryElement = byId("summary");
const summary = JSON.parse(summaryElement.textContent);
const detailBlocks = document.querySelectorAll("script.details");
const parsedBlocks = [];

function detailAt(place) {
  const size = Number(summaryElement.dataset.blockSize);
  const block = Math.floor(place / size);
  parsedBlocks[block] ??= JSON.parse(detailBlocks[block].textContent);
  return parsedBlocks[block][place % size];
}
