/** Drops files on the page, given as their texts by name. */
export function drop(page, files) {
  return page.evaluate((named) => {
    const dataTransfer = new DataTransfer();
    for (const [name, text] of named) dataTransfer.items.add(new File([text], name));
    window.dispatchEvent(new DragEvent("drop", { dataTransfer, cancelable: true }));
  }, Object.entries(files));
}
