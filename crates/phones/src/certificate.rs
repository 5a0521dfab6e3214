//! The certificate that lets a browser give the page its camera. It is kept, so that browsers can remember it.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use anyhow::Result;
use rcgen::{CertificateParams, DnType, ExtendedKeyUsagePurpose, KeyPair};
use rustls::ServerConfig;
use rustls::pki_types::PrivatePkcs8KeyDer;
use serde::{Deserialize, Serialize};
use tokio_rustls::TlsAcceptor;

use tablesight_output::{create_private_folder, write_private};

const FILE_NAME: &str = "phone-certificate.json";
const DAY: Duration = Duration::from_secs(24 * 60 * 60);
/// Apple's browsers refuse more than 825.
const DAYS_VALID: u32 = 800;

#[derive(Clone)]
pub struct Certificate(pub(crate) TlsAcceptor);

#[derive(Serialize, Deserialize)]
struct Stored {
    renew_after: SystemTime,
    certificate: Vec<u8>,
    key: Vec<u8>,
}

impl Certificate {
    /// Makes one if the folder has none that will do.
    pub fn kept_in(folder: Option<&Path>) -> Result<Self> {
        if let Some(kept) = folder.and_then(read) {
            return Ok(kept);
        }
        let made = make()?;
        // Failing to keep it costs only another warning next time.
        if let Some(Err(error)) = folder.map(|folder| write(folder, &made)) {
            tracing::warn!("the phone's certificate cannot be kept: {error:#}");
        }
        Self::of(made)
    }

    #[allow(deprecated, reason = "it lacks only post-quantum key exchange, and the other provider is slow to build")]
    fn of(Stored { certificate, key, .. }: Stored) -> Result<Self> {
        let config = ServerConfig::builder_with_provider(Arc::new(rustls::crypto::ring::default_provider()))
            .with_safe_default_protocol_versions()?
            .with_no_client_auth()
            .with_single_cert(vec![certificate.into()], PrivatePkcs8KeyDer::from(key).into())?;
        Ok(Self(Arc::new(config).into()))
    }
}

fn read(folder: &Path) -> Option<Certificate> {
    let stored: Stored = serde_json::from_slice(&std::fs::read(folder.join(FILE_NAME)).ok()?).ok()?;
    (SystemTime::now() < stored.renew_after).then(|| Certificate::of(stored).ok())?
}

fn write(folder: &Path, stored: &Stored) -> Result<()> {
    create_private_folder(folder)?;
    write_private(&folder.join(FILE_NAME), &serde_json::to_vec(stored)?)
}

fn make() -> Result<Stored> {
    let now = SystemTime::now();
    let mut params = CertificateParams::new(["tablesight.invalid".to_owned()])?;
    params.distinguished_name.push(DnType::CommonName, "tablesight");
    params.extended_key_usages.push(ExtendedKeyUsagePurpose::ServerAuth);
    params.not_before = (now - DAY).into();
    params.not_after = (now + DAY * DAYS_VALID).into();
    let key = KeyPair::generate()?;
    let certificate = params.self_signed(&key)?.der().to_vec();
    Ok(Stored { renew_after: now + DAY * (DAYS_VALID - 1), certificate, key: key.serialize_der() })
}
