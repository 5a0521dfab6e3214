//! What is kept of a camera from one connection to the next.

use std::sync::Arc;
use std::time::Duration;

use url::Url;

use super::certificates::Certificates;
use super::login::Login;

pub struct NetworkCamera {
    pub url: Url,
    pub login: Login,
    pub certificates: Arc<Certificates>,
    pub patience: Duration,
}
