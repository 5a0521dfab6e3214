//! Says in plain words what is wrong with a camera, and saves what a bug report needs.

mod findings;
mod report;

pub use findings::{Finding, findings};
pub use report::{BugReport, nameless};
