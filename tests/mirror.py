"""A download server on loopback, with a catalogue that points at it. It can break off or damage what it sends."""

import gzip
import hashlib
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from analysis.reference.self_check import COMMON_VARIANTS
from tests.making import info_lines, vcf_text

CLINVAR = "10 123243319 T G ID=7 INFO=CLNSIG={};CLNREVSTAT=reviewed_by_expert_panel"


class Mirror(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.cut_next, self.damage_next, self.requests = set(), set(), []
        common = [f"{contig} {pos} {ref} {alt} INFO=AF=0.3" for contig, pos, _, ref, alt in COMMON_VARIANTS.values()]
        common.append("10 5 A G INFO=AF=0.3")
        remm = "".join(f"19\t{pos}\t0.{pos % 997:03}\n" for pos in range(49_400_000, 49_500_000))
        self.files = {
            "/gnomad.vcf.gz": gzip.compress(vcf_text(common, samples=(), header=info_lines("AF")).encode()),
            "/remm.tsv.gz": gzip.compress(remm.encode()),
            "/revel.csv": b"chr,hg19_pos,grch38_pos,ref,alt,REVEL\n10,123256215,.,T,G,0.9\n",
        }
        self.publish_clinvar("Pathogenic")

    def publish_clinvar(self, significance):
        content = self.files["/clinvar.vcf"] = vcf_text([CLINVAR.format(significance)], samples=()).encode()
        self.files["/clinvar.vcf.md5"] = f"{hashlib.md5(content).hexdigest()}  clinvar.vcf\n".encode()

    def catalogue(self):
        url, remm = f"http://127.0.0.1:{self.server_port}", hashlib.sha256(self.files["/remm.tsv.gz"]).hexdigest()
        entries = {
            "gnomad": f'version = "3"\nwhole_genome = true\nfiles.gnomad.sites = "{url}/gnomad.vcf.gz"',
            "clinvar": f'files.clinvar.vcf = "{url}/clinvar.vcf#md5=published"',
            "remm": f'version = "0.4"\nfiles.remm.scores = "{url}/remm.tsv.gz#sha256={remm}"',
            "revel": f'non_commercial = true\nfiles.revel.scores = "{url}/revel.csv"',
        }
        shared = 'without = "Less."\norigin = "A test"\nlicence = "None"\ndownload_gb = 0.001\nbuilt_gb = 0.001'
        return "".join(
            f'[[entry]]\nname = "{name}"\ntitle = "{name}"\n{shared}\n{rest}\n' for name, rest in entries.items()
        )


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        mirror = self.server
        if self.path not in mirror.files:
            return self.send_error(404)
        content = mirror.files[self.path]
        tag = f'"{hashlib.md5(content).hexdigest()}"'
        start = int(self.headers["Range"][6:-1]) if self.headers["If-Range"] == tag else 0
        mirror.requests.append((self.path, start))
        body = content[start:]
        self.send_response(206 if start else 200)
        for name, value in {
            "Content-Length": len(body),
            "ETag": tag,
            "Last-Modified": "Fri, 01 Jan 2027 10:00:00 GMT",
        }.items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.path in mirror.damage_next:
            body = body[:-40] + bytes(20) + body[-20:]
        if self.path in mirror.cut_next:
            body = body[: len(body) // 2]
        mirror.cut_next.discard(self.path)
        mirror.damage_next.discard(self.path)
        return self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def running_mirror():
    with Mirror() as mirror:
        threading.Thread(target=mirror.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield mirror
        finally:
            mirror.shutdown()
