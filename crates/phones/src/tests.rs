//! Each guard, against a server on loopback.

use std::io::{Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpStream};
use std::time::Duration;

use axum::body::Bytes;
use axum::routing::post;
use tokio::runtime::Runtime;

use crate::guard::MOST_REQUESTS_PER_SECOND;
use crate::network::likeliest_home;
use crate::server::MOST_CONNECTIONS_FROM_ONE;
use crate::{Certificate, Listen, Secret, Server, Site, pages};

struct Running {
    server: Server,
    secret: String,
    address: SocketAddr,
    runtime: Runtime,
}

fn site(secret: &Secret) -> Site {
    let routes = pages::remote().route("/count", post(async |body: Bytes| body.len().to_string()));
    Site { secret: secret.clone(), certificate: None, largest_body: 100, routes }
}

impl Running {
    fn start() -> Self {
        let runtime = Runtime::new().unwrap();
        let secret = Secret::random();
        let server =
            Server::start(Listen::At((Ipv4Addr::LOCALHOST, 0).into()), site(&secret), runtime.handle()).unwrap();
        let address = (Ipv4Addr::LOCALHOST, server.port()).into();
        Self { server, secret: secret.reveal().into(), address, runtime }
    }

    fn connect(&self) -> TcpStream {
        let stream = TcpStream::connect(self.address).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        stream
    }

    /// Empty if the connection was closed with no answer.
    fn send(&self, request: &str) -> String {
        let mut stream = self.connect();
        let request = request.replace("SECRET", &self.secret).replace("HOST", &self.address.to_string());
        let mut answer = Vec::new();
        let _ = stream.write_all(request.as_bytes()).and_then(|()| stream.read_to_end(&mut answer));
        String::from_utf8_lossy(&answer).into_owned()
    }

    fn status(&self, line: &str, headers: &str) -> String {
        self.send(&format!("{line} HTTP/1.1\r\n{headers}\r\nConnection: close\r\n\r\n"))
            .chars()
            .skip(9)
            .take(3)
            .collect()
    }
}

#[test]
fn without_the_secret_every_path_is_missing() {
    let running = Running::start();
    assert_eq!(running.server.link().reveal(), format!("http://{}/{}/", running.address, running.secret));
    assert_eq!(running.status("GET /SECRET/", "Host: HOST"), "200");
    assert_eq!(running.status("GET /SECRET", "Host: HOST"), "307");
    let nearly = format!("GET /{}/", &running.secret[1..]);
    for line in ["GET /", "GET /style.css", "POST /count", "GET /SECRET0/", "GET //SECRET/", "OPTIONS *", &nearly] {
        assert_eq!(running.status(line, "Host: HOST"), "404", "{line}");
        assert_eq!(running.status(line, "Host: elsewhere.test"), "404", "{line}");
    }
    assert_eq!(format!("{:?}", running.server.link()), "Link");
}

#[test]
fn another_sites_name_or_page_is_refused() {
    let running = Running::start();
    let port = running.address.port();
    let status = |headers: &str| running.status("POST /SECRET/count", headers);
    assert_eq!(status("Host: HOST\r\nOrigin: http://HOST"), "200");
    assert_eq!(status(&format!("Host: localhost:{port}")), "200");
    let renamed = format!("Host: elsewhere.test:{port}");
    for headers in
        [&renamed, "Host: HOST0", "Accept: */*", "Host: HOST\r\nOrigin: null", "Host: HOST\r\nOrigin: http://HOST.test"]
    {
        assert_eq!(status(headers), "403", "{headers}");
    }
}

#[test]
fn every_answer_forbids_anything_from_elsewhere() {
    let running = Running::start();
    for path in ["/SECRET/", "/SECRET/remote.js", "/"] {
        let answer = running.send(&format!("GET {path} HTTP/1.1\r\nHost: HOST\r\nConnection: close\r\n\r\n"));
        assert!(answer.contains("content-security-policy: default-src 'none'; script-src 'self';"), "{path}");
        assert!(answer.contains("cache-control: no-store") && !answer.contains("unsafe-"), "{path}");
    }
}

#[test]
fn a_body_past_the_limit_is_refused_before_it_is_sent() {
    let running = Running::start();
    assert_eq!(running.status("POST /SECRET/count", "Host: HOST\r\nContent-Length: 101"), "413");
    let head = "POST /SECRET/count HTTP/1.1\r\nHost: HOST\r\nConnection: close\r\nTransfer-Encoding: chunked\r\n\r\n";
    let chunked = |length: usize| running.send(&format!("{head}{length:x}\r\n{}\r\n0\r\n\r\n", "x".repeat(length)));
    assert!(chunked(100).ends_with("\r\n\r\n100"));
    assert!(chunked(101).starts_with("HTTP/1.1 413"));
}

#[test]
fn requests_past_the_rate_are_refused() {
    let running = Running::start();
    let request = "POST /SECRET/count HTTP/1.1\r\nHost: HOST\r\n";
    let flood = format!("{request}\r\n").repeat(5 * MOST_REQUESTS_PER_SECOND as usize);
    let answers = running.send(&format!("{flood}{request}Connection: close\r\n\r\n"));
    assert!(answers.starts_with("HTTP/1.1 200") && answers.contains("HTTP/1.1 429"));
}

#[test]
fn silent_connections_are_limited_and_then_dropped() {
    let running = Running::start();
    let mut silent: Vec<_> = (1..MOST_CONNECTIONS_FROM_ONE).map(|_| running.connect()).collect();
    silent.push(running.connect());
    assert_eq!(running.status("GET /SECRET/", "Host: HOST"), "");
    for stream in &mut silent {
        stream.read_to_end(&mut Vec::new()).unwrap();
    }
    assert_eq!(running.status("GET /SECRET/", "Host: HOST"), "200");
}

#[test]
fn a_dropped_server_closes_its_connections_and_frees_its_port() {
    let running = Running::start();
    let mut open = running.connect();
    let taken = Server::start(Listen::At(running.address), site(&Secret::random()), running.runtime.handle());
    assert!(taken.err().unwrap().to_string().contains("Give --listen another address or port"));
    drop(running.server);
    assert!(matches!(open.read(&mut [0]), Ok(0) | Err(_)));
    assert!(TcpStream::connect(running.address).is_err());
    Server::start(Listen::At(running.address), site(&Secret::random()), running.runtime.handle()).unwrap();
}

#[test]
fn the_certificate_is_kept_privately_and_a_damaged_one_is_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("phone-certificate.json");
    let after_use = || Certificate::kept_in(Some(folder.path())).map(|_| std::fs::read(&path).unwrap()).unwrap();
    let first = after_use();
    assert_eq!(after_use(), first);
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::PermissionsExt::mode(&path.metadata().unwrap().permissions()) & 0o077, 0);
    std::fs::write(&path, &first[..first.len() / 2]).unwrap();
    assert!(after_use().len() > first.len() / 2 + 100);
}

#[test]
fn the_home_network_is_private_and_leads_to_no_container_or_tunnel() {
    let home = |interfaces: &[(&str, &str)]| {
        likeliest_home(interfaces.iter().map(|(name, address)| (*name, address.parse().unwrap())))
            .map(|ip| ip.to_string())
    };
    let others =
        [("lo", "127.0.0.1"), ("docker0", "172.17.0.1"), ("eth0", "203.0.113.7"), ("vEthernet (WSL)", "192.168.80.1")];
    assert_eq!(home(&others), None);
    assert_eq!(home(&[&others[..], &[("en0", "10.0.0.4")]].concat()).unwrap(), "10.0.0.4");
    assert_eq!(home(&[("eth1", "10.8.0.2"), ("wlan0", "192.168.1.9")]).unwrap(), "192.168.1.9");
}
