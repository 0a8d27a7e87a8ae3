// Remembers the labels in this browser, and saves them as the file that `judge check` reads.

const storageKey = `valuescope labels ${document.body.dataset.name}`;
const questions = document.querySelectorAll("fieldset").length;

function chosen() {
  return [...document.querySelectorAll("input:checked")].map((input) => [input.name, input.value]);
}

function showProgress() {
  document.getElementById("progress").textContent = `${chosen().length} of ${questions} labelled`;
}

document.addEventListener("change", () => {
  showProgress();
  localStorage.setItem(storageKey, JSON.stringify(chosen()));
});

document.getElementById("save").addEventListener("click", () => {
  const lines = [["id", "label"], ...chosen()].map((row) => `${row.join(",")}\n`);
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob(lines, { type: "text/csv" }));
  link.download = "labels.csv";
  link.click();
});

const remembered = new Map(JSON.parse(localStorage.getItem(storageKey) ?? "[]"));
for (const input of document.querySelectorAll("input")) {
  input.checked = remembered.get(input.name) === input.value;
}
showProgress();
