//! Holds focus and exposure where the camera's own automatics settled. The controls are Video4Linux's.

use std::time::{Duration, Instant};

use nokhwa::Camera;
use nokhwa::utils::{ControlValueSetter as Value, KnownCameraControl as Control};

use crate::Locks;

/// How long the automatics get before they are held.
const SETTLING: Duration = Duration::from_secs(2);

/// nokhwa's own `Focus` and `Exposure` are controls that webcams lack.
const AUTOFOCUS: Control = Control::Other(0x9a_090c);
const FOCUS: Control = Control::Other(0x9a_090a);
const EXPOSURE_MODE: Control = Control::Other(0x9a_0901);
const EXPOSURE: Control = Control::Other(0x9a_0902);

const MANUAL_EXPOSURE: Value = Value::Integer(1);
/// "Aperture priority", which is what nearly all webcams call automatic, then "auto".
const AUTOMATIC_EXPOSURE: [Value; 2] = [Value::Integer(3), Value::Integer(0)];

pub fn lockable(camera: &Camera) -> Locks {
    let has = |control| cfg!(target_os = "linux") && camera.camera_control(control).is_ok();
    Locks { focus: has(AUTOFOCUS), exposure: has(EXPOSURE_MODE) }
}

/// A camera that was never asked to lock is left as its owner set it.
#[derive(Default)]
pub struct ControlLocks {
    focus: LockState,
    exposure: LockState,
}

#[derive(Clone, Copy, Default)]
enum LockState {
    #[default]
    Free,
    SettlingSince(Instant),
    Held,
}

impl ControlLocks {
    /// Call between frames. A camera that refuses a control simply carries on as it was.
    pub fn follow(&mut self, wanted: Locks, camera: &mut Camera) {
        if cfg!(target_os = "linux") {
            let automatic = [Value::Boolean(true)];
            let manual = Value::Boolean(false);
            self.focus.follow(wanted.focus, camera, (AUTOFOCUS, &automatic, manual), FOCUS);
            self.exposure.follow(
                wanted.exposure,
                camera,
                (EXPOSURE_MODE, &AUTOMATIC_EXPOSURE, MANUAL_EXPOSURE),
                EXPOSURE,
            );
        }
    }
}

impl LockState {
    fn follow(&mut self, wanted: bool, camera: &mut Camera, mode: (Control, &[Value], Value), level: Control) {
        let (mode, automatic, manual) = mode;
        match (*self, wanted) {
            // A camera stays locked from last time, so locking starts by letting it settle afresh.
            (Self::Free, true) | (Self::SettlingSince(_) | Self::Held, false) => {
                let _ = automatic.iter().any(|value| camera.set_camera_control(mode, value.clone()).is_ok());
                *self = if wanted { Self::SettlingSince(Instant::now()) } else { Self::Free };
            }
            (Self::SettlingSince(since), true) if since.elapsed() >= SETTLING => {
                // Some cameras jump to an old manual value when the automatics stop.
                let settled = camera.camera_control(level);
                if let (Ok(()), Ok(settled)) = (camera.set_camera_control(mode, manual), settled) {
                    let _ = camera.set_camera_control(level, settled.value());
                }
                *self = Self::Held;
            }
            _ => {}
        }
    }
}
