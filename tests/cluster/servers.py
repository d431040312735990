"""Real servers for the tests, all on loopback: SeaweedFS as S3, a standalone Spark cluster, and Spark Connect."""

import contextlib
import ipaddress
import json
import os
import secrets
import socket
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pyspark

SPARK_HOME = Path(pyspark.__file__).parent
QUICK_JVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
HOSTS = ("127.0.0.2", "127.0.0.3")  # Spark speculates only on another host than the first attempt's


def free_ports(count):
    with contextlib.ExitStack() as held:
        return [held.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


def wait_for(condition, what, seconds=300):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.2)
    return found


def listening(process):
    """The addresses on which a process and its descendants listen."""
    found = []
    for one in [process, *process.children(recursive=True)]:
        with contextlib.suppress(psutil.NoSuchProcess):
            found += [c.laddr for c in one.net_connections("tcp") if c.status == psutil.CONN_LISTEN]
    return found


def exposed(process):
    return [at for at in listening(process) if not ipaddress.ip_address(at.ip.removeprefix("::ffff:")).is_loopback]


def kill_tree(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        family = [process, *process.children(recursive=True)]
        for one in family:
            with contextlib.suppress(psutil.NoSuchProcess):
                one.kill()
    process.wait()


def bare_environment(**more):
    """Nothing of this process's Python, Spark or cloud settings."""
    kept = {name: os.environ[name] for name in ("PATH", "JAVA_HOME", "HOME", "LANG") if name in os.environ}
    return kept | {"SPARK_HOME": str(SPARK_HOME), "SPARK_LOCAL_IP": "127.0.0.1"} | more


@contextlib.contextmanager
def running(command, log, environment, ready=""):
    """A process that works in its log's folder, and is ended with its descendants."""
    with log.open("wb") as output:
        process = psutil.Popen(
            [*map(str, command)], cwd=log.parent, env=environment, stdout=output, stderr=subprocess.STDOUT
        )
    try:
        wait_for(lambda: ready in log.read_text() or process.poll() is not None, log.stem)
        assert ready in log.read_text(), log.read_text()[-2000:]
        yield process
    finally:
        kill_tree(process)


@contextlib.contextmanager
def seaweedfs(weed, folder):
    """Yields the process, and the environment with which a client reaches its bucket `lexcomp`."""
    from pyarrow.fs import S3FileSystem

    key, secret = secrets.token_hex(10), secrets.token_hex(20)
    identity = {"name": "tests", "credentials": [{"accessKey": key, "secretKey": secret}], "actions": ["Admin"]}
    (folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
    names = [f"{server}.port{kind}" for server in ("s3", "master", "volume", "filer") for kind in ("", ".grpc")]
    ports = dict(zip(names, free_ports(len(names)), strict=True))
    command = [weed, "server", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false", f"-dir={folder}"]
    command += ["-s3", "-s3.config=s3.json", "-s3.port.iceberg=0", "-s3.localSocket=s3.sock"]
    command += ["-filer.localSocket=filer.sock", "-volume.max=20", "-master.volumeSizeLimitMB=1000"]
    command += [f"-{name}={port}" for name, port in ports.items()]
    endpoint = f"http://127.0.0.1:{ports['s3.port']}"
    environment = bare_environment(WEED_MASTER_VOLUME_GROWTH_COPY_1="1")  # a second volume would wait for 15 s
    with running(command, folder / "weed.log", environment, "Start Seaweed S3 API Server") as process:
        wait_for(lambda: ports["s3.port"] in [at.port for at in listening(process)], "S3")
        options = {"endpoint_override": endpoint, "region": "us-east-1", "allow_bucket_creation": True}
        S3FileSystem(access_key=key, secret_key=secret, **options).create_dir("lexcomp")
        yield process, s3_environment(endpoint, key, secret)


def s3_environment(endpoint, key, secret):
    return {
        "AWS_ENDPOINT_URL": endpoint,
        "AWS_REGION": "us-east-1",
        "AWS_ACCESS_KEY_ID": key,
        "AWS_SECRET_ACCESS_KEY": secret,
    }


@contextlib.contextmanager
def standalone(folder, credentials):
    """Yields the master's URL and the processes. Each of two workers has one core, and a Python with no packages."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder / "python"], check=True)
    (folder / "spark.conf").write_text("spark.deploy.maxExecutorRetries -1\nspark.master.rest.enabled false\n")
    path = f"{folder / 'python' / 'bin'}{os.pathsep}{os.environ['PATH']}"
    port, *web = free_ports(1 + 1 + len(HOSTS))
    url = f"spark://127.0.0.1:{port}"

    def daemon(kind, host, ready, *arguments):
        command = [SPARK_HOME / "bin" / "spark-class", f"org.apache.spark.deploy.{kind.lower()}.{kind}"]
        command += ["--host", host, "--webui-port", web.pop(), "--properties-file", folder / "spark.conf", *arguments]
        own = {"SPARK_LOCAL_IP": host, "SPARK_DAEMON_JAVA_OPTS": QUICK_JVM, "SPARK_LOCAL_DIRS": str(folder)}
        return running(command, folder / f"{host}.log", bare_environment(PATH=path, **own, **credentials), ready)

    with contextlib.ExitStack() as stack:
        processes = [stack.enter_context(daemon("Master", "127.0.0.1", "New state: ALIVE", "--port", port))]
        for host in HOSTS:
            sizes = "--cores", 1, "--memory", "4g", "--work-dir", folder / host
            processes.append(stack.enter_context(daemon("Worker", host, "Successfully registered", *sizes, url)))
        yield url, processes


@contextlib.contextmanager
def connect_server(folder):
    """Yields the URL and the process."""
    (port,) = free_ports(1)
    options = {
        "connect.grpc.binding.address": "127.0.0.1",
        "connect.grpc.binding.port": port,
        "ui.enabled": "false",
        "sql.shuffle.partitions": 3,
        "driver.extraJavaOptions": QUICK_JVM,
    }
    command = [SPARK_HOME / "bin" / "spark-submit", "--master", "local[2]", *conf_flags(options)]
    command += ["--class", "org.apache.spark.sql.connect.service.SparkConnectServer"]
    with running(command, folder / "connect.log", bare_environment(PYSPARK_PYTHON=sys.executable)) as process:
        wait_for(lambda: process.poll() is not None or port in [at.port for at in listening(process)], "Connect")
        yield f"sc://127.0.0.1:{port}", process


def conf_flags(options):
    return [part for name, value in options.items() for part in ("--conf", f"spark.{name}={value}")]
