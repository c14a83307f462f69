import assert from "node:assert/strict";
import { test } from "node:test";
import { signIn } from "../../rig/admin.mjs";
import { php, useSite } from "../../rig/index.mjs";

const site = useSite();
const blocks = async () =>
  (await site.sql("SELECT address, reason, blocked_until FROM {blocked} ORDER BY id")).map(Object.values);

/** The rows as an import would take them, or the reason why the file is refused. */
const parse = (content) => site.php(php`try {
    $file = new Csv\AddressFile(base64_decode($args));
    return array_map($file->row(...), $file->lines());
  } catch (InvalidInput $error) { return $error->getMessage(); }`, Buffer.from(content).toString("base64"));

test("good rows are imported, and each bad one is named with its line and cause", async () => {
  const blocked = site.spy("repute_ip_blocked");
  const owner = await signIn(site);
  await owner.act("repute-whitelist", "whitelist", { address: "192.0.2.99" });
  const { notice } = await owner.upload("repute-blocks", [
    "address,reason,expires_at,colour",
    '192.0.2.1,"two\nlines",2099-01-02 03:04',
    "192.0.2.300,,",
    "192.0.2.3,,01/02/2099",
    "192.0.2.4,,2001-01-01",
    '192.0.2.5,"never closed,',
    "192.0.2.6,a,,b,c",
    "203.0.113.0/24,,",
    "192.0.2.99,,",
    `192.0.2.7,${"x".repeat(256)},`,
    "192.0.2.8,,2099-02-30",
    "2001:DB8::/32,last,",
  ].join("\n"));
  for (const part of [
    "Rows imported: 2. Rows left out: 9.",
    'Line 4: "192.0.2.300" is not an IP address',
    'Line 5: "01/02/2099" is not a clear date',
    "Line 6: The end lies in the past",
    "Line 7: A quotation mark",
    "Line 8: There are more cells than columns",
    "Line 9: Your own address",
    "Line 10: 192.0.2.99 is on the whitelist",
    "Line 11: A reason or note has at most 255",
    'Line 12: "2099-02-30" is not a clear date',
    'The column "colour" was ignored',
  ]) assert.ok(notice.includes(part), `"${part}" is missing from: ${notice}`);
  assert.deepEqual(await blocks(), [["192.0.2.1", "two lines", "2099-01-02 03:04:00"], ["2001:db8::/32", "last", null]]);
  assert.equal(blocked().length, 2);
});

test("a file reads the same however it was saved", async () => {
  const expected = [["192.0.2.1", "Café, bar", Date.UTC(2099, 0, 2) / 1000]];
  const plain = 'address,note,expires_at\r\n192.0.2.1,"Café, bar",2099-01-02\r\n';
  for (const content of [
    `\ufeff${plain}`,
    Buffer.from(plain, "latin1"),
    Buffer.from(`\ufeff${plain}`, "utf16le"),
    plain.replaceAll("\r\n", "\r"),
    "sep=;\nMy list;;\n\n Expires ;IP Address;Comment\n2.1.2099; 192.0.2.1\u00a0;Café, bar\n;;\n",
    "# no header\n192.0.2.1\tCafé, bar\t2099-01-02T02:00:00+02:00",
  ]) assert.deepEqual(await parse(content), expected, String(content));
  assert.deepEqual(await parse("; a list\n192.0.2.0/24 ; SBL1\n::1"), [["192.0.2.0/24", "SBL1", null], ["::1", "", null]]);
});

test("a file that cannot be used is refused whole", async () => {
  assert.match(await parse(""), /no column "address"/);
  assert.match(await parse("PK\x03\x04\0\0\0"), /not a text file/);
  assert.match(await parse("ip,address\n192.0.2.1,192.0.2.2"), /"ip" and "address" mean the same/);
  assert.match(await parse("192.0.2.1\n".repeat(10_001)), /at most 2 MB and 10,000 rows/);
  const owner = await signIn(site);
  assert.match((await owner.upload("repute-blocks", `192.0.2.1,${"x".repeat(2 ** 21)}`)).notice, /at most 2 MB/);
  assert.match((await owner.act("repute-blocks", "import")).notice, /No file arrived/);
  assert.deepEqual(await blocks(), []);
});

for (const [page, table] of [["repute-blocks", "blocked"], ["repute-whitelist", "whitelist"]]) {
  test(`formulas stay text in the export of ${table}, and importing it restores the list`, async () => {
    const notes = ['=HYPERLINK("x")', "+1", "-1", "@SUM(A1)", "'=quoted", 'a "b", c\\', "日本語"];
    const owner = await signIn(site);
    await owner.upload(page, notes.map((_, index) => `192.0.2.${index},,2099-01-01`).join("\n"));
    await site.php(php`foreach ($args[1] as $n => $note) {
      $column = $args[0] === 'blocked' ? 'reason' : 'note';
      service(Storage\Database::class)->execute("UPDATE {{$args[0]}} SET $column = ? WHERE address = ?", [$note, "192.0.2.$n"]);
    }`, [table, notes]);
    const exported = async () => (await owner.click(await owner.open(page), "Export")).text;
    const file = await exported();
    for (const note of ["=HYPERLINK", "+1", "-1", "@SUM", "'=quoted"]) assert.ok(file.includes(`,"'${note}`), note);
    await site.sql(`DELETE FROM {${table}}`);
    assert.equal((await owner.upload(page, file)).notice, "Rows imported: 7. Rows left out: 0.");
    const withoutCreation = (text) => text.replace(/"[^"]*"\r\n/g, "\n");
    assert.equal(withoutCreation(await exported()), withoutCreation(file));
  });
}

test("the log's export follows the filter, past the first page", async () => {
  await site.sql(`INSERT INTO {logs} (reference, site_id, created_at, event_type, severity, address, user_id, details)
    SELECT seq, 1, '2020-01-01', IF(seq > 10, '=cmd', 'other'), 'low', '', 0, '{}' FROM seq_1_to_2500`);
  const owner = await signIn(site);
  const file = await owner.click(await owner.open("repute-log", { event: "=cmd" }), "Export");
  assert.equal(file.headers["content-disposition"], 'attachment; filename="repute-log.csv"');
  const lines = file.text.trim().split("\r\n").slice(1);
  assert.equal(new Set(lines).size, 2490);
  assert.equal(lines[0], `"2020-01-01 00:00:00","11","'=cmd","low","","1","1","{}"`);
});
