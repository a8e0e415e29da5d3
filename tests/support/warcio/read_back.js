// Reads amble's output with warcio.js, and prints what it finds as JSON Lines.
//
//   read_back.js index WARC...    warcio's own CDXJ index of the files
//   read_back.js records WARC...  each record, and whether its digests are right
//   read_back.js replay FOLDER    each capture of an unpacked WACZ, found as a replay tool finds it

import { createHash } from "node:crypto";
import { createReadStream, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { gunzipSync } from "node:zlib";

import base32 from "base32-encode";
import { CDXIndexer, WARCParser, getSurt } from "warcio";

const sha1 = bytes => "sha1:" + base32(createHash("sha1").update(bytes).digest(), "RFC4648");
const sha256 = bytes => "sha256:" + createHash("sha256").update(bytes).digest("hex");
const linesOf = bytes => bytes.toString().split("\n").filter(line => line);
const print = value => console.log(JSON.stringify(value));

function expectEqual(found, wanted, what) {
    if (found !== wanted) {
        throw new Error(`${what}: ${found} is not ${wanted}`);
    }
}

async function index(paths) {
    const files = paths.map(path => ({ filename: basename(path), reader: createReadStream(path) }));
    await new CDXIndexer({ format: "cdxj" }).writeAll(files, process.stdout);
}

async function records(paths) {
    for (const path of paths) {
        for await (const record of new WARCParser(createReadStream(path), { parseHttp: false })) {
            const block = Buffer.from(await record.readFully());
            expectEqual(sha1(block), record.warcBlockDigest, "the block's digest");
            if (record.warcType === "response") {
                const payload = block.subarray(block.indexOf("\r\n\r\n") + 4);
                expectEqual(sha1(payload), record.warcPayloadDigest, "the payload's digest");
            }
            print({ type: record.warcType, url: record.warcTargetURI });
        }
    }
}

function checkManifest(read) {
    const manifest = read("datapackage.json");
    expectEqual(JSON.parse(read("datapackage-digest.json")).hash, sha256(manifest), "manifest");
    for (const { path, hash, bytes } of JSON.parse(manifest).resources) {
        expectEqual(sha256(read(path)), hash, path);
        expectEqual(read(path).length, bytes, path);
    }
}

function splitLine(line) {
    const [key, time] = line.split(" ");
    return { key, time, ...JSON.parse(line.slice(line.indexOf(" {"))) };
}

function readIndex(read) {
    const [meta, ...blocks] = linesOf(read("indexes/index.idx")).map(splitLine);
    const file = read(`indexes/${meta.filename}`);
    return blocks.flatMap(({ key, offset, length, digest }) => {
        const block = file.subarray(offset, offset + length);
        expectEqual(sha256(block), digest, "a block's digest");
        const entries = linesOf(gunzipSync(block)).map(splitLine);
        expectEqual(entries[0].key, key, "a block's first key");
        return entries;
    });
}

async function replay([folder]) {
    const files = new Map();
    const read = path => {
        if (!files.has(path)) {
            files.set(path, readFileSync(join(folder, path)));
        }
        return files.get(path);
    };
    const load = ({ filename, offset, length }) => WARCParser.parse(
        [read(`archive/${filename}`).subarray(Number(offset), Number(offset) + Number(length))]);
    checkManifest(read);
    const entries = readIndex(read);
    for (const entry of entries) {
        let record = await load(entry);
        expectEqual(record.warcTargetURI, entry.url, "the record's URL");
        expectEqual(getSurt(entry.url), entry.key, "the key");
        if (record.warcType === "revisit") {
            const time = record.warcRefersToDate.replace(/\D/g, "");
            const url = record.warcRefersToTargetURI;
            record = await load(entries.find(other => other.url === url && other.time === time));
        }
        print({ url: entry.url, status: Number(entry.status), body: await record.contentText() });
    }
}

await { index, records, replay }[process.argv[2]](process.argv.slice(3));
