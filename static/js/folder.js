// A chosen folder is sent as one zip, since a form may hold only a few files and the server is told none of their folders.

const MOST_FILES = 50_000;
const MOST_BYTES = 90 * 2 ** 20;
const field = document.querySelector("#folder-field");
const folder = field.querySelector("input");
const hint = field.querySelector(".hint");
const { form } = folder;

const CRC = Uint32Array.from({ length: 256 }, (_, value) => {
  for (let bit = 0; bit < 8; bit++) value = value & 1 ? 0xedb88320 ^ (value >>> 1) : value >>> 1;
  return value;
});
const checksum = (bytes) => ~bytes.reduce((sum, byte) => CRC[(sum ^ byte) & 255] ^ (sum >>> 8), -1);
const short = (value) => [value & 255, (value >>> 8) & 255];
const long = (value) => [...short(value), ...short(value >>> 16)];
const isMarkdown = (file) => /\.(md|markdown)$/i.test(file.name);

// Nothing is compressed, and whatever is not Markdown keeps only its name, for the preview to list.
async function zipOf(files) {
  const [bodies, directory] = [[], []];
  let [offset, listed] = [0, 0];
  for (const file of files) {
    const name = new TextEncoder().encode(file.webkitRelativePath);
    const bytes = new Uint8Array(isMarkdown(file) ? await file.arrayBuffer() : 0);
    const [version, inUtf8, stored, time, date] = [20, 0x800, 0, 0, 33];
    const sizes = [checksum(bytes), bytes.length, bytes.length].flatMap(long);
    const about = [...[version, inUtf8, stored, time, date].flatMap(short), ...sizes, ...long(name.length)];
    bodies.push(Uint8Array.of(...long(0x04034b50), ...about), name, bytes);
    directory.push(Uint8Array.of(...long(0x02014b50), ...short(version), ...about, ...Array(10).fill(0), ...long(offset)), name);
    offset += 30 + name.length + bytes.length;
    listed += 46 + name.length;
  }
  const end = [...long(0x06054b50), ...long(0), ...[files.length, files.length].flatMap(short), ...long(listed), ...long(offset), 0, 0];
  return new File([...bodies, ...directory, Uint8Array.from(end)], `${files[0].webkitRelativePath.split("/")[0]}.zip`);
}

async function choose() {
  const files = [...folder.files].filter((file) => !file.webkitRelativePath.includes("/."));
  const notes = files.filter(isMarkdown);
  form.elements.file.value = "";
  if (!notes.length) return "That folder has no Markdown files in it.";
  if (files.length > MOST_FILES || notes.reduce((sum, file) => sum + file.size, 0) > MOST_BYTES) {
    return "That folder is too large. Choose one of the folders in it.";
  }
  const chosen = new DataTransfer();
  chosen.items.add(await zipOf(files));
  form.elements.file.files = chosen.files;
  return `${notes.length.toLocaleString("en")} Markdown ${notes.length === 1 ? "file is" : "files are"} ready to send.`;
}

field.hidden = false;
folder.addEventListener("change", async () => {
  const button = form.querySelector("button.primary");
  [button.disabled, hint.textContent] = [true, "Reading the folder…"];
  hint.textContent = await choose().catch(() => "That folder could not be read. Zip it, and choose the zip.");
  button.disabled = false;
});
