"""Private RabbitMQ and Redis servers on loopback."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

PASSWORD = "only-for-tests"
# Debian's wrapper on the PATH would run the system's own broker, as another user.
_RABBITMQ = Path("/usr/lib/rabbitmq/bin")
_QUIET = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


def missing():
    """The packages that are not installed."""
    present = {
        "rabbitmq-server": (_RABBITMQ / "rabbitmq-server").exists() and shutil.which("epmd"),
        "redis-server": shutil.which("redis-server"),
    }
    return [name for name, found in present.items() if not found]


def free_ports(count):
    with ExitStack() as stack:
        return [stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


class Server:
    def __init__(self, command, port, folder, environment=None):
        self.command, self.port, self.folder, self.environment = command, port, folder, environment
        self.process = None

    def start(self):
        self.process = subprocess.Popen(
            self.command, cwd=self.folder, env=self.environment, start_new_session=True, **_QUIET
        )
        deadline = time.monotonic() + 120
        while True:
            assert self.process.poll() is None and time.monotonic() < deadline, f"{self.command[0]} did not start"
            with suppress(OSError), socket.create_connection(("127.0.0.1", self.port), 1):
                return
            time.sleep(0.05)

    def stop(self, how=signal.SIGKILL):
        if self.process and self.process.poll() is None:
            os.killpg(self.process.pid, how)
            self.process.wait()


class Brokers:
    def __init__(self, folder):
        amqp, distribution, epmd, redis = free_ports(4)
        self.amqp_url = f"amqp://tester:{PASSWORD}@127.0.0.1:{amqp}/%2F"
        self.redis_url = f"redis://:{PASSWORD}@127.0.0.1:{redis}/0"
        (folder / "rabbitmq.conf").write_text(
            f"listeners.tcp.1 = 127.0.0.1:{amqp}\ndefault_user = tester\ndefault_pass = {PASSWORD}\n"
        )
        (folder / "plugins").write_text("[].")
        (folder / "env.conf").write_text("")
        loopback_only = "-kernel inet_dist_use_interface {127,0,0,1} -start_epmd false"
        self._environment = {
            "PATH": os.environ["PATH"],
            "LANG": "C.UTF-8",
            "HOME": str(folder),
            "ERL_EPMD_PORT": str(epmd),
            "RABBITMQ_CONF_ENV_FILE": str(folder / "env.conf"),
            "RABBITMQ_CONFIG_FILE": str(folder / "rabbitmq.conf"),
            "RABBITMQ_MNESIA_BASE": str(folder / "mnesia"),
            "RABBITMQ_LOG_BASE": str(folder / "log"),
            "RABBITMQ_ENABLED_PLUGINS_FILE": str(folder / "plugins"),
            "RABBITMQ_NODENAME": f"test{amqp}@localhost",
            "RABBITMQ_DIST_PORT": str(distribution),
            # Idle schedulers would otherwise spin, and take the processor from what is being tested.
            "RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS": f"{loopback_only} +sbwt none +sbwtdcpu none +sbwtdio none",
            "RABBITMQ_CTL_ERL_ARGS": loopback_only,
            # The script then becomes the server, instead of its parent.
            "RUNNING_UNDER_SYSTEMD": "true",
        }
        self.epmd = Server(["epmd", "-address", "127.0.0.1", "-port", str(epmd)], epmd, folder)
        self.rabbitmq = Server([_RABBITMQ / "rabbitmq-server"], amqp, folder, self._environment)
        options = ["--bind", "127.0.0.1", "--port", str(redis), "--save", "", "--requirepass", PASSWORD]
        self.redis = Server(["redis-server", *options], redis, folder)

    def queues(self):
        command = [_RABBITMQ / "rabbitmqctl", "-q", "list_queues", "name", "--no-table-headers"]
        return subprocess.run(command, env=self._environment, capture_output=True, text=True, check=True).stdout.split()


@contextmanager
def private_brokers():
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder, ExitStack() as stack:
        brokers = Brokers(Path(folder))
        for server in (brokers.epmd, brokers.redis, brokers.rabbitmq):
            stack.callback(server.stop)
            server.start()
        yield brokers
