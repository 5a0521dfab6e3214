//! A camera's controls, each asked for by its id. Listing them all panics in v4l, at a type that it does not know.

use std::collections::BTreeMap;

use v4l::Device;
use v4l::control::{Control, Value};

use crate::Locks;

pub const AUTOFOCUS: u32 = 0x9a_090c;
pub const FOCUS: u32 = 0x9a_090a;
pub const EXPOSURE_MODE: u32 = 0x9a_0901;
pub const EXPOSURE: u32 = 0x9a_0902;

const NAMES: [(u32, &str); 11] = [
    (AUTOFOCUS, "autofocus"),
    (FOCUS, "focus"),
    (EXPOSURE_MODE, "exposure_mode"),
    (EXPOSURE, "exposure"),
    (0x9a_0903, "dynamic_frame_rate"),
    (0x9a_090d, "zoom"),
    (0x98_0900, "brightness"),
    (0x98_0901, "contrast"),
    (0x98_0913, "gain"),
    (0x98_0918, "power_line_frequency"),
    (0x98_091b, "sharpness"),
];

pub trait Controls {
    fn get(&self, id: u32) -> Option<i64>;
    /// Says whether the camera took it.
    fn set(&self, id: u32, value: i64) -> bool;
}

impl Controls for Device {
    fn get(&self, id: u32) -> Option<i64> {
        match self.control(id).ok()?.value {
            Value::Integer(value) => Some(value),
            Value::Boolean(is_on) => Some(is_on.into()),
            _ => None,
        }
    }

    fn set(&self, id: u32, value: i64) -> bool {
        self.set_control(Control { id, value: Value::Integer(value) }).is_ok()
    }
}

pub fn lockable(device: &Device) -> Locks {
    Locks { focus: device.get(AUTOFOCUS).is_some(), exposure: device.get(EXPOSURE_MODE).is_some() }
}

pub fn values(device: &Device) -> BTreeMap<String, i64> {
    NAMES.into_iter().filter_map(|(id, name)| Some((name.into(), device.get(id)?))).collect()
}
