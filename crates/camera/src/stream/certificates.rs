//! Decides whether an encrypted camera is the one it claims to be. Most cameras sign their own certificate, so the
//! first one seen at an address is remembered, and any other must be one that the system trusts.

use std::error::Error;
use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{self, CryptoProvider};
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::{ClientConfig, DigitallySignedStruct, OtherError, SignatureScheme};
use sha2::{Digest, Sha256};
use url::Url;

use tablesight_output::write_private;

use super::ended::Ended;
use super::urls::server_of;

const NOT_IN_FILE_NAMES: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'-');

/// A folder with a file for each server, which holds the fingerprint of its certificate.
#[derive(Debug)]
pub struct Certificates {
    folder: Option<PathBuf>,
    provider: Arc<CryptoProvider>,
    /// Loaded when first needed. `None` on a system that trusts no one.
    system: OnceLock<Option<Arc<dyn ServerCertVerifier>>>,
}

/// Each follows "The stream ADDRESS".
#[derive(Debug, thiserror::Error)]
enum Distrust {
    #[error(
        "has another certificate than last time, so nothing was sent to it. If you reset or replaced the camera, \
         accept the new one by deleting {0}"
    )]
    Changed(PathBuf),
    #[error("was not opened, as its certificate cannot be remembered: {0}")]
    NotKept(String),
}

impl Certificates {
    /// In the settings folder.
    pub fn standard() -> Self {
        let folders = tablesight_output::own_folders();
        Self::in_folder(folders.map(|folders| folders.config_dir().join("certificates")))
    }

    pub fn in_folder(folder: Option<PathBuf>) -> Self {
        Self { folder, provider: provider(), system: OnceLock::new() }
    }

    /// As on a system that trusts only `roots`.
    #[cfg(test)]
    pub fn trusting(self, roots: rustls::RootCertStore) -> Self {
        let system = rustls::client::WebPkiServerVerifier::builder_with_provider(roots.into(), provider()).build();
        Self { system: system.ok().map(|system| system as _).into(), ..self }
    }

    /// For connections to the server at `url`, and no other.
    pub fn tls_for(self: &Arc<Self>, url: &Url) -> Result<ClientConfig, Ended> {
        let (host, port) = server_of(url);
        let file_name = format!("{}_{port}.txt", utf8_percent_encode(&host.to_lowercase(), NOT_IN_FILE_NAMES));
        let verifier = Arc::new(Verifier { certificates: self.clone(), file_name });
        let config = ClientConfig::builder_with_provider(self.provider.clone()).with_safe_default_protocol_versions();
        let config = config.map_err(|_| Ended::NoEncryption)?;
        Ok(config.dangerous().with_custom_certificate_verifier(verifier).with_no_client_auth())
    }

    fn system(&self) -> Option<&dyn ServerCertVerifier> {
        let load = || Some(Arc::new(rustls_platform_verifier::Verifier::new(self.provider.clone()).ok()?) as _);
        self.system.get_or_init(load).as_deref()
    }

    /// Trusted certificates are remembered too, or an impostor's would pass as the first.
    fn admit(&self, file_name: &str, certificate: &[u8], trusted: bool) -> Result<(), Distrust> {
        let folder =
            self.folder.as_ref().ok_or_else(|| Distrust::NotKept("there is no home folder. Set HOME".into()))?;
        let path = folder.join(file_name);
        let fingerprint = format!("{:X}", Sha256::digest(certificate));
        match std::fs::read(&path) {
            Ok(known) if known.trim_ascii() == fingerprint.as_bytes() => return Ok(()),
            Ok(_) if !trusted => return Err(Distrust::Changed(path)),
            Err(error) if error.kind() != ErrorKind::NotFound => {
                let name = path.display();
                let cause = error.kind();
                return Err(Distrust::NotKept(format!("cannot open {name} ({cause}). Check that you may read it")));
            }
            _ => {}
        }
        write_private(&path, format!("{fingerprint}\n").as_bytes())
            .map_err(|error| Distrust::NotKept(error.to_string()))
    }
}

#[allow(deprecated, reason = "it lacks only post-quantum key exchange, and the other provider is slow to build")]
pub fn provider() -> Arc<CryptoProvider> {
    Arc::new(crypto::ring::default_provider())
}

/// Why a connection could not be made.
pub fn failure_to_connect(error: &(dyn Error + 'static)) -> Ended {
    match error.downcast_ref() {
        Some(rustls::Error::Other(OtherError(cause))) if cause.is::<Distrust>() => Ended::Distrusted(cause.to_string()),
        Some(_) => Ended::NoEncryption,
        None => {
            // An I/O error's `source` skips the error that it wraps.
            let wrapped = error.downcast_ref().and_then(io::Error::get_ref).map(|inner| inner as _);
            wrapped.or(error.source()).map_or(Ended::Unreachable, failure_to_connect)
        }
    }
}

#[derive(Debug)]
struct Verifier {
    certificates: Arc<Certificates>,
    file_name: String,
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        chain: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        let system = self.certificates.system();
        let trusted =
            system.is_some_and(|system| system.verify_server_cert(certificate, chain, name, ocsp, now).is_ok());
        match self.certificates.admit(&self.file_name, certificate, trusted) {
            Err(distrust) if !trusted => Err(OtherError(Arc::new(distrust)).into()),
            _ => Ok(ServerCertVerified::assertion()),
        }
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        let algorithms = &self.certificates.provider.signature_verification_algorithms;
        crypto::verify_tls12_signature(message, certificate, signed, algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        let algorithms = &self.certificates.provider.signature_verification_algorithms;
        crypto::verify_tls13_signature(message, certificate, signed, algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.certificates.provider.signature_verification_algorithms.supported_schemes()
    }
}
