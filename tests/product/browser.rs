//! Headless Chromium as a phone, driven through ChromeDriver. It can reach nothing but loopback.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use base64::Engine;
use reqwest::Method;
use serde_json::{Value, json};
use tokio::runtime::Runtime;

/// Only a broken page, or a very busy machine, takes this long.
pub const PATIENCE: Duration = Duration::from_secs(90);
pub const PHONE: [u32; 2] = [360, 640];

/// Plain requests, which take any certificate.
pub struct Http(reqwest::Client, Runtime);

impl Http {
    #[allow(deprecated, reason = "it lacks only post-quantum key exchange, and the other provider is slow to build")]
    pub fn new() -> Self {
        let _ = rustls::crypto::ring::default_provider().install_default();
        let client = reqwest::Client::builder().no_proxy().tls_danger_accept_invalid_certs(true).timeout(PATIENCE);
        // Between requests nothing runs here that would notice a connection being closed.
        let client = client.pool_max_idle_per_host(0);
        Self(client.build().unwrap(), tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap())
    }

    /// The status is 0 if nothing answers.
    pub fn send(&self, method: Method, url: &str, body: impl Into<Vec<u8>>) -> (u16, Vec<u8>) {
        let request = self.0.request(method, url).header("Content-Type", "application/json").body(body.into());
        let exchange = async {
            let reply = request.send().await?;
            reqwest::Result::Ok((reply.status().as_u16(), reply.bytes().await?.into()))
        };
        self.1.block_on(exchange).unwrap_or_default()
    }
}

pub struct Browser {
    driver: Child,
    http: Http,
    /// The address of its session.
    session: String,
}

impl Browser {
    /// `film` is an MJPEG file, to be its camera.
    pub fn start([width, height]: [u32; 2], film: Option<&Path>) -> Self {
        let mut command = Command::new("chromedriver");
        command.arg("--port=0").stdout(Stdio::piped()).stderr(Stdio::null());
        let mut driver = command.spawn().expect("chromedriver is missing. `./run test` installs it");
        let mut said = BufReader::new(driver.stdout.take().unwrap()).lines().map_while(Result::ok);
        let port = said.find_map(|line| Some(line.split_once("successfully on port ")?.1.replace('.', ""))).unwrap();
        std::thread::spawn(move || said.count());
        let mut args: Vec<String> = [
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
            "--no-proxy-server",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
            "--use-fake-ui-for-media-stream",
            "--use-fake-device-for-media-stream",
        ]
        .map(String::from)
        .into();
        args.extend(film.map(|film| format!("--use-file-for-fake-video-capture={}", film.display())));
        #[cfg(unix)]
        // SAFETY: it takes nothing, and returns a number.
        args.extend((unsafe { libc::geteuid() } == 0).then(|| "--no-sandbox".into()));
        let screen = json!({"deviceMetrics": {"width": width, "height": height, "pixelRatio": 2, "touch": false}});
        let wanted = json!({
            "acceptInsecureCerts": true,
            "goog:chromeOptions": {"args": args, "mobileEmulation": screen},
            "goog:loggingPrefs": {"browser": "SEVERE"},
        });
        let mut browser = Self { driver, http: Http::new(), session: format!("http://127.0.0.1:{port}/session") };
        let session = browser.post("", json!({"capabilities": {"alwaysMatch": wanted}}));
        browser.session = format!("{}/{}", browser.session, session["sessionId"].as_str().unwrap());
        browser
    }

    #[track_caller]
    fn ask(&self, method: Method, path: &str, body: String) -> Value {
        let (status, answer) = self.http.send(method, &format!("{}{path}", self.session), body);
        assert_eq!(status, 200, "{path}: {}", String::from_utf8_lossy(&answer));
        serde_json::from_slice::<Value>(&answer).unwrap()["value"].take()
    }

    #[track_caller]
    fn post(&self, path: &str, body: Value) -> Value {
        self.ask(Method::POST, path, body.to_string())
    }

    pub fn open(&self, url: &str) {
        self.post("/url", json!({"url": url}));
    }

    pub fn reload(&self) {
        self.post("/refresh", json!({}));
    }

    pub fn set_offline(&self, is_offline: bool) {
        let conditions = json!({"offline": is_offline, "latency": 0, "throughput": -1});
        self.post("/chromium/network_conditions", json!({"network_conditions": conditions}));
    }

    /// The body of a function.
    #[track_caller]
    pub fn run(&self, script: &str) -> Value {
        self.post("/execute/sync", json!({"script": script, "args": []}))
    }

    pub fn text(&self) -> String {
        self.run("return document.body.innerText").as_str().unwrap().into()
    }

    /// Until an expression is true.
    #[track_caller]
    pub fn wait_until(&self, expression: &str) {
        let began = Instant::now();
        while self.run(&format!("return Boolean({expression})")) != true {
            assert!(began.elapsed() < PATIENCE, "waited in vain for {expression}: {}", self.text());
            std::thread::sleep(Duration::from_millis(50));
        }
    }

    #[track_caller]
    pub fn wait_for_words(&self, words: &str) {
        self.wait_until(&format!("document.body.innerText.includes({})", json!(words)));
    }

    /// With the pointer, so far across and down what a selector finds, once the last press has been sent.
    #[track_caller]
    pub fn tap(&self, selector: &str, [across, down]: [f64; 2]) {
        let found = format!("document.querySelector({})", json!(selector));
        self.wait_until(&format!("{found}?.offsetHeight && !{found}.disabled && document.body.ariaBusy !== 'true'"));
        let at = self.run(&format!(
            "{found}.scrollIntoView({{block: 'nearest'}});
             const place = {found}.getBoundingClientRect();
             return [place.x + place.width * {across}, place.y + place.height * {down}].map(Math.round);"
        ));
        let actions = json!([
            {"type": "pointerMove", "x": at[0], "y": at[1]},
            {"type": "pointerDown", "button": 0},
            {"type": "pointerUp", "button": 0},
        ]);
        self.post("/actions", json!({"actions": [{"type": "pointer", "id": "finger", "actions": actions}]}));
    }

    #[track_caller]
    pub fn press(&self, label: &str) {
        self.tap(&format!("button[aria-label={}]", json!(label)), [0.5, 0.5]);
    }

    /// Checks that the page fits and has broken no rule, and leaves its picture in `target/tmp`, to be looked at.
    #[track_caller]
    pub fn look(&self, name: &str) {
        self.wait_until("[...document.images].every(image => image.complete) && document.fonts.status === 'loaded'");
        let png = self.ask(Method::GET, "/screenshot", String::new());
        let png = base64::engine::general_purpose::STANDARD.decode(png.as_str().unwrap()).unwrap();
        std::fs::write(Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}.png")), png).unwrap();
        assert_eq!(self.run("return document.body.scrollWidth <= innerWidth"), true, "{name} is too wide");
        let log = self.post("/se/log", json!({"type": "browser"}));
        let faults: Vec<_> = log.as_array().unwrap().iter().filter(|line| line["source"] != "network").collect();
        assert!(faults.is_empty(), "{faults:?}");
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        self.http.send(Method::DELETE, &self.session, "");
        let _ = self.driver.kill().and_then(|()| self.driver.wait());
    }
}
