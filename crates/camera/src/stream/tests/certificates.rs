//! https and rtsps: which certificates are trusted.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::{RootCertStore, ServerConfig};
use tempfile::TempDir;
use tokio_rustls::TlsAcceptor;

use super::*;
use crate::stream::certificates::provider;
use crate::stream::open_trusting;
use crate::tests::jpeg_of;

/// A new self-signed certificate for 127.0.0.1, and a server's settings that use it.
fn identity() -> (CertificateDer<'static>, TlsAcceptor) {
    let request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=camera -keyout - \
                   -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE";
    let pem = Command::new("openssl").args(request.split(' ')).output().unwrap().stdout;
    let certificate = CertificateDer::from_pem_slice(&pem).unwrap();
    let key = PrivateKeyDer::from_pem_slice(&pem).unwrap();
    let config = ServerConfig::builder_with_provider(provider()).with_safe_default_protocol_versions().unwrap();
    let config = config.with_no_client_auth().with_single_cert(vec![certificate.clone()], key);
    (certificate, Arc::new(config.unwrap()).into())
}

/// An encrypted camera whose certificate can be changed, and the folder in which certificates are remembered.
struct Rig {
    scheme: &'static str,
    port: u16,
    heard: Heard,
    acceptor: Arc<Mutex<TlsAcceptor>>,
    settings: TempDir,
}

impl Rig {
    /// Over https it gives `reply` to those who log in.
    async fn new(scheme: &'static str, reply: Vec<u8>) -> Self {
        let heard = Heard::default();
        let acceptor = Arc::new(Mutex::new(identity().1));
        let shared = (heard.clone(), acceptor.clone(), reply);
        let port = serve(move |client, _| {
            let (heard, acceptor, reply) = shared.clone();
            let accepting = acceptor.lock().unwrap().accept(client);
            async move {
                let mut client = BufReader::new(accepting.await?);
                if scheme == "rtsps" {
                    return rtsp::camera(client, heard, ASKS_FOR_BASIC, |head| head.contains(BASIC)).await;
                }
                let admitted = heard.request(&mut client).await?.contains(BASIC);
                client.write_all(&if admitted { reply } else { unauthorised(ASKS_FOR_BASIC) }).await?;
                Ok(client.shutdown().await?)
            }
        });
        Self { scheme, port: port.await, heard, acceptor, settings: TempDir::new().unwrap() }
    }

    fn change_certificate(&self) -> CertificateDer<'static> {
        let (certificate, acceptor) = identity();
        *self.acceptor.lock().unwrap() = acceptor;
        certificate
    }

    fn remembered(&self) -> PathBuf {
        self.settings.path().join(format!("certificates/127.0.0.1_{}.txt", self.port))
    }

    /// Opens it on a system that trusts only `authority`.
    async fn open(&self, authority: Option<CertificateDer<'static>>, path: &str) -> Result<Frames> {
        let mut roots = RootCertStore::empty();
        roots.add_parsable_certificates(authority);
        let certificates = Certificates::in_folder(Some(self.settings.path().join("certificates"))).trusting(roots);
        let address = format!("{}://ann:se/s@me@127.0.0.1:{}/{path}", self.scheme, self.port);
        open_trusting(certificates, &Address::new(&address).unwrap(), false, PATIENCE).await
    }
}

fn one_frame() -> Vec<u8> {
    [MULTIPART.as_bytes(), &jpeg_of(64, 48, 1)].concat()
}

#[tokio::test]
async fn a_self_signed_certificate_is_trusted_at_first_and_a_changed_one_hears_nothing() {
    let folder = TempDir::new().unwrap();
    http::film(&folder.path().join("live.ts"), &[]);
    let video = whole_reply("video/mp2t", &fs::read(folder.path().join("live.ts")).unwrap());
    for (scheme, reply) in [("https", one_frame()), ("https", video), ("rtsps", Vec::new())] {
        let rig = Rig::new(scheme, reply).await;
        for _ in 0..2 {
            assert_eq!(next_word(&mut rig.open(None, "known").await.unwrap()).await, "frame");
        }
        #[cfg(unix)]
        assert_eq!(std::os::unix::fs::MetadataExt::mode(&rig.remembered().metadata().unwrap()) & 0o777, 0o600);

        rig.change_certificate();
        assert_fails(rig.open(None, "changed").await, &format!("deleting {}", rig.remembered().display()));
        assert_eq!(rig.heard.count("changed"), 0);

        fs::remove_file(rig.remembered()).unwrap();
        assert_eq!(next_word(&mut rig.open(None, "accepted").await.unwrap()).await, "frame");
    }
}

#[tokio::test]
async fn a_certificate_that_the_system_trusts_may_be_renewed_but_not_replaced_by_a_self_signed_one() {
    let rig = Rig::new("https", one_frame()).await;
    for _ in 0..2 {
        let authority = rig.change_certificate();
        assert_eq!(next_word(&mut rig.open(Some(authority), "trusted").await.unwrap()).await, "frame");
    }
    rig.change_certificate();
    assert_fails(rig.open(None, "changed").await, "another certificate");
}

#[tokio::test]
async fn a_certificate_that_cannot_be_remembered_is_not_trusted() {
    let rig = Rig::new("https", one_frame()).await;
    fs::write(rig.settings.path().join("certificates"), "a file, where the folder should be").unwrap();
    assert_fails(rig.open(None, "video").await, "cannot be remembered");
    assert!(rig.heard.logins().is_empty());
}

#[tokio::test]
async fn https_is_not_redirected_to_http() {
    let (plain, overheard) = serve_http(|_, _| one_frame()).await;
    let rig = Rig::new("https", redirect(&format!("http://127.0.0.1:{plain}/video"))).await;
    assert_fails(rig.open(None, "video").await, "not safe to follow");
    assert!(overheard.logins().is_empty());
}
