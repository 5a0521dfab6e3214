//! What a runner tells its client, once the session has taken it in.

use tablesight_camera::Timing;
use tablesight_core::geometry::VisionFrame;
use tablesight_core::observation::Observation;
use tablesight_frame::Frame;
use tablesight_phones::Link;
use tablesight_referee::Optics;

pub enum RunnerEvent {
    Opened(Timing),
    /// The source is a phone, which must open this.
    Listening(Link),
    /// The name under which a live source's locks and lens are saved. It comes before the first frame.
    CameraNamed(String),
    /// What vision is going by from now on.
    Calibrated(Box<Optics>),
    /// A frame, with what was seen in it if that is news. After a change of settings the latest frame comes again.
    Frame {
        frame: Frame,
        observation: Option<Box<Observation<VisionFrame>>>,
    },
    /// Something to tell people once, in sentences.
    Warning(String),
    /// Frames have stopped: the cause and the next step. The source keeps trying.
    Trouble(String),
    Recovered,
    /// A file has been played to its end. Settings still apply to its last frame.
    Ended,
    /// The source or vision has stopped until it is opened again. Any game goes on by hand.
    Failed(anyhow::Error),
    /// A game that was left before it could be saved is now on the disk.
    Saved,
    /// A plan has come, a remote has called, or it is time to look at how saving is going.
    Woken,
    /// A signal or a remote has asked for the end.
    Stopped,
}
