//! What is kept for each phone, where both the runner and the server can reach it without waiting for the other.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use serde::Serialize;
use tokio::sync::watch;

use tablesight_phones::Secret;
use tablesight_referee::ClientId;

use super::NamedPortrait;
use super::screen::Screen;
use super::table::TablePicture;

/// Between the answer to one request for news and the next request.
const LONGEST_BREATH: Duration = Duration::from_secs(3);

#[derive(Default)]
pub struct Phones {
    phones: Mutex<Vec<Arc<Phone>>>,
    /// `None` unless pictures from the camera are allowed.
    portraits: Mutex<Option<Arc<[NamedPortrait]>>>,
}

pub struct Phone {
    /// Only its own page knows it.
    pub key: Secret,
    pub client: ClientId,
    pub address: IpAddr,
    /// Whoever waits for news holds a receiver.
    latest: watch::Sender<Update>,
    heard: Mutex<Instant>,
}

#[derive(Clone, Default, Serialize)]
pub struct Update {
    /// It rises with each change.
    serial: u64,
    /// The serial at which the table's picture last changed.
    table: Option<u64>,
    screen: Arc<Screen>,
    #[serde(skip)]
    picture: Option<Arc<TablePicture>>,
}

impl Phones {
    pub fn all(&self) -> Vec<Arc<Phone>> {
        self.phones.lock().clone()
    }

    pub fn with_key(&self, key: &str) -> Option<Arc<Phone>> {
        self.phones.lock().iter().find(|phone| phone.key.is(key)).cloned()
    }

    pub fn add(&self, phone: Phone) -> Arc<Phone> {
        let phone = Arc::new(phone);
        self.phones.lock().push(phone.clone());
        phone
    }

    pub fn remove(&self, client: ClientId) {
        self.phones.lock().retain(|phone| phone.client != client);
    }

    pub fn portraits(&self) -> Option<Arc<[NamedPortrait]>> {
        self.portraits.lock().clone()
    }

    pub fn set_portraits(&self, portraits: Option<Vec<NamedPortrait>>) {
        *self.portraits.lock() = portraits.map(Arc::from);
    }
}

impl Phone {
    pub fn new(client: ClientId, address: IpAddr) -> Self {
        Self { key: Secret::random(), client, address, latest: watch::Sender::default(), heard: Instant::now().into() }
    }

    pub fn is_connected(&self) -> bool {
        self.latest.receiver_count() > 0 || self.heard.lock().elapsed() < LONGEST_BREATH
    }

    pub fn show(&self, screen: Screen, picture: Option<TablePicture>) {
        self.latest.send_if_modified(|latest| {
            let has_new_picture = latest.picture.as_deref() != picture.as_ref();
            if *latest.screen == screen && !has_new_picture {
                return false;
            }
            latest.serial += 1;
            latest.screen = screen.into();
            if has_new_picture {
                latest.table = picture.is_some().then_some(latest.serial);
                latest.picture = picture.map(Arc::new);
            }
            true
        });
    }

    /// The latest, as soon as it is not the one that was `seen` or patience has run out.
    pub async fn news(&self, seen: u64, patience: Duration) -> Update {
        let mut updates = self.latest.subscribe();
        let _ = tokio::time::timeout(patience, updates.wait_for(|latest| latest.serial != seen)).await;
        *self.heard.lock() = Instant::now();
        updates.borrow().clone()
    }

    pub fn table(&self) -> Option<Arc<TablePicture>> {
        self.latest.borrow().picture.clone()
    }
}
