//! What is right and wrong with a source, from the camera to the pieces.

use std::fmt;

use tablesight_core::observation::Observation;
use tablesight_core::text::{counted, sentence};
use tablesight_phones::IF_UNREACHABLE;

use crate::runner::SourceStatus;

/// Fewer rows than this serve only a very small table.
const FEWEST_ROWS: u32 = 720;

#[derive(Clone, Debug, PartialEq)]
pub enum Finding {
    Fine(String),
    /// The cause and the next step.
    Fault(String),
}

impl fmt::Display for Finding {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fine(text) => write!(out, "Fine:  {text}"),
            Self::Fault(text) => write!(out, "Fault: {text}"),
        }
    }
}

pub fn findings(source: &SourceStatus, observation: &Observation) -> Vec<Finding> {
    if let Some(trouble) = &source.trouble {
        return vec![Finding::Fault(sentence(trouble))];
    }
    if source.link.is_some() && source.size.is_none() {
        return vec![Finding::Fault(format!("No phone has sent a picture yet. {IF_UNREACHABLE}"))];
    }
    let Some((width, height)) = source.size else {
        return vec![Finding::Fault(
            "No picture has come yet. If none does, unplug the camera and plug it in again.".into(),
        )];
    };
    let size = format!("Pictures arrive, of {width} x {height} pixels.");
    let mut findings = vec![if width.min(height) < FEWEST_ROWS {
        Finding::Fault(format!(
            "{size} That is few. Plug a webcam in without a hub, or choose 1080p in the phone's app."
        ))
    } else {
        Finding::Fine(size)
    }];
    findings.extend(observation.notices.iter().map(|notice| Finding::Fault(notice.to_string())));
    if let Some(quality) = observation.quality {
        let error_mm = quality.range_error_mm.ceil();
        findings.push(Finding::Fine(format!("The table is found. Ranges are right to within {error_mm:.0} mm.")));
        findings.push(match observation.table.pieces.len() {
            0 => Finding::Fault("No figure or token is seen. Put one on the table, with its tags in view.".into()),
            pieces => Finding::Fine(format!("{} can be seen.", counted(pieces, "piece"))),
        });
    }
    findings
}
