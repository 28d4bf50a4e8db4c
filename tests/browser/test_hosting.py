"""The hosting doc's own commands and nginx block, against a real nginx on loopback."""

import re
import subprocess
import urllib.request
import zipfile
from io import BytesIO

import pytest
from playwright.sync_api import expect

from tests.browser.driver import ROOT, Server, free_port
from tests.needs import program
from tests.studies import ratings_and_metrics

DOC = (ROOT / "docs" / "hosting.md").read_text(encoding="utf-8")
LOGIN = {"username": "team", "password": "secret"}
AROUND = """
daemon off; master_process off; pid nginx.pid; events {{}}
http {{
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
    access_log off;
    server {{ listen 127.0.0.1:{port}; {block} }}
}}
"""


@pytest.fixture
def site(browser, tmp_path):
    nginx, port = program("nginx"), free_port()
    server = Server(tmp_path / "home", *re.search(r"--server.baseUrlPath \S+", DOC)[0].split())
    block = re.search(r"```nginx\n(.*?)```", DOC, re.DOTALL)[1]
    block = block.replace(":8501", f":{server.port}").replace("/etc/nginx", str(tmp_path))
    (tmp_path / "percepcore.passwords").write_text("{username}:{{PLAIN}}{password}\n".format(**LOGIN))
    (tmp_path / "nginx.conf").write_text(AROUND.format(port=port, block=block))
    with subprocess.Popen([nginx, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]) as proxy:
        try:
            with server:
                yield f"http://127.0.0.1:{port}/percepcore"
        finally:
            proxy.kill()


def test_behind_nginx_with_a_password_and_a_sub_path(site, visit, tmp_path):
    with pytest.raises(urllib.error.HTTPError, match="401"):
        urllib.request.urlopen(f"{site}/")

    ratings, _ = ratings_and_metrics(300, listeners=250, metrics=2)
    ratings.to_csv(tmp_path / "ratings.csv", index=False)
    assert (tmp_path / "ratings.csv").stat().st_size > 2**20, "It must pass nginx's default limit."
    owner = visit(site, http_credentials=LOGIN).upload(tmp_path / "ratings.csv")
    expect(owner.answer).to_contain_text("250 listeners rated 300 stimuli")

    assert "study.json" in zipfile.ZipFile(BytesIO(owner.open("share").download("Save study"))).namelist()
    link = owner.click("Share").page.locator(".pc-selectable").inner_text()
    assert link.startswith(f"{site}/?share=")
    expect(visit(site, link, http_credentials=LOGIN).answer).to_contain_text("250 listeners rated 300 stimuli")
