//! Holds focus and exposure where the camera's own automatics settled, and gives them back afterwards.
//!
//! A camera keeps its controls when it is closed. So what they were is noted in a file first, in case of a crash.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use v4l::Device;

use super::controls::{AUTOFOCUS, Controls, EXPOSURE, EXPOSURE_MODE, FOCUS};
use crate::Locks;

/// How long the automatics get before they are held.
const SETTLING: Duration = Duration::from_secs(2);

/// The controls that make one lock.
struct Automatic {
    mode: u32,
    /// The values of `mode` to try, in turn.
    on: &'static [i64],
    off: i64,
    level: u32,
}

const AUTOMATICS: [Automatic; 2] = [
    Automatic { mode: AUTOFOCUS, on: &[1], off: 0, level: FOCUS },
    // "Aperture priority" is what nearly all webcams call automatic.
    Automatic { mode: EXPOSURE_MODE, on: &[3, 0], off: 1, level: EXPOSURE },
];

/// What the controls that have been changed were before, by id.
type Borrowed = BTreeMap<u32, i64>;

#[derive(Clone, Copy)]
enum LockState {
    Free,
    SettlingSince(Instant),
    Held,
}

/// A camera that is never asked to lock is left as its owner set it. Dropping this puts back whatever was changed.
pub struct ControlLocks<Camera: Controls = Device> {
    camera: Camera,
    note: Option<PathBuf>,
    borrowed: Borrowed,
    states: [LockState; 2],
    settling: Duration,
}

impl ControlLocks {
    pub fn of(number: u32) -> Option<Self> {
        let device = Device::new(number as usize).ok()?;
        let note = note_for(&device);
        Some(Self::noting_in(note, device))
    }
}

impl<Camera: Controls> ControlLocks<Camera> {
    fn noting_in(note: Option<PathBuf>, camera: Camera) -> Self {
        Self { camera, note, borrowed: Borrowed::new(), states: [LockState::Free; 2], settling: SETTLING }
    }

    /// Call between frames. A camera that refuses a control simply carries on as it was.
    pub fn follow(&mut self, wanted: Locks) {
        for (index, is_wanted) in [wanted.focus, wanted.exposure].into_iter().enumerate() {
            let automatic = &AUTOMATICS[index];
            self.states[index] = match (self.states[index], is_wanted) {
                (LockState::Free, true) => self.let_settle(automatic),
                (LockState::SettlingSince(since), true) if since.elapsed() >= self.settling => self.hold(automatic),
                (LockState::SettlingSince(_) | LockState::Held, false) => self.free(automatic),
                (state, _) => state,
            };
        }
    }

    fn let_settle(&mut self, automatic: &Automatic) -> LockState {
        let values = [automatic.mode, automatic.level].map(|id| Some((id, self.camera.get(id)?)));
        self.borrowed.extend(values.into_iter().flatten());
        self.write_note();
        let _ = automatic.on.iter().any(|&value| self.camera.set(automatic.mode, value));
        LockState::SettlingSince(Instant::now())
    }

    fn hold(&self, automatic: &Automatic) -> LockState {
        // Some cameras jump to an old manual value when the automatics stop.
        let settled = self.camera.get(automatic.level);
        if self.camera.set(automatic.mode, automatic.off) {
            settled.map(|level| self.camera.set(automatic.level, level));
        }
        tracing::info!("control {:#x} is held at {settled:?}", automatic.level);
        LockState::Held
    }

    fn free(&mut self, automatic: &Automatic) -> LockState {
        give_back(&self.camera, automatic, &mut self.borrowed);
        self.write_note();
        LockState::Free
    }

    fn write_note(&self) {
        let Some(note) = &self.note else { return };
        if self.borrowed.is_empty() {
            let _ = fs::remove_file(note);
        } else if tablesight_output::write_private(note, serde_json::json!(self.borrowed).to_string().as_bytes())
            .is_err()
        {
            tracing::warn!("the camera's controls could not be noted, so a crash would leave them locked");
        }
    }
}

impl<Camera: Controls> Drop for ControlLocks<Camera> {
    fn drop(&mut self) {
        self.follow(Locks::default());
    }
}

/// For a camera that no program is using.
pub fn give_back_after_crash(device: &Device) {
    note_for(device).into_iter().for_each(|note| give_back_as_noted(device, note));
}

fn give_back_as_noted(camera: &impl Controls, note: PathBuf) {
    let Ok(bytes) = fs::read(&note) else { return };
    let mut borrowed: Borrowed = serde_json::from_slice(&bytes).unwrap_or_default();
    AUTOMATICS.iter().for_each(|automatic| give_back(camera, automatic, &mut borrowed));
    tracing::info!("gave back the controls that an earlier run left locked");
    let _ = fs::remove_file(note);
}

fn give_back(camera: &impl Controls, automatic: &Automatic, borrowed: &mut Borrowed) {
    let level = borrowed.remove(&automatic.level);
    let Some(mode) = borrowed.remove(&automatic.mode) else { return };
    camera.set(automatic.mode, mode);
    if let Some(level) = level.filter(|_| mode == automatic.off) {
        camera.set(automatic.level, level);
    }
}

/// By the camera's name and socket. One that is plugged in elsewhere has lost power, and its controls with it.
fn note_for(device: &Device) -> Option<PathBuf> {
    let about = device.query_caps().ok()?;
    let key = crc32fast::hash(format!("{} {}", about.card, about.bus).as_bytes());
    let folders = tablesight_output::own_folders()?;
    Some(folders.data_local_dir().join(format!("locked-controls/{key:08x}.json")))
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use proptest::collection::{btree_map, vec};
    use proptest::prelude::*;
    use proptest::sample::{Index, select};

    use super::*;

    const BOTH: Locks = Locks { focus: true, exposure: true };

    impl Controls for &RefCell<Borrowed> {
        fn get(&self, id: u32) -> Option<i64> {
            self.borrow().get(&id).copied()
        }

        fn set(&self, id: u32, value: i64) -> bool {
            self.borrow_mut().insert(id, value).is_some()
        }
    }

    #[test]
    fn controls_come_back_as_their_owner_had_them_after_unlocking_closing_or_a_crash() {
        let folder = tempfile::TempDir::new().unwrap();
        let note = folder.path().join("note.json");
        let owners = Borrowed::from([(AUTOFOCUS, 0), (FOCUS, 40), (EXPOSURE_MODE, 3), (EXPOSURE, 150)]);
        for ending in ["unlock", "close", "crash"] {
            let camera = &RefCell::new(owners.clone());
            let mut locks = ControlLocks::noting_in(Some(note.clone()), camera);
            locks.settling = Duration::ZERO;
            locks.follow(BOTH);
            camera.set(FOCUS, 75);
            locks.follow(BOTH);
            assert_eq!([AUTOFOCUS, FOCUS, EXPOSURE_MODE].map(|id| camera.get(id).unwrap()), [0, 75, 1]);
            match ending {
                "unlock" => locks.follow(Locks::default()),
                "close" => drop(locks),
                _ => {
                    std::mem::forget(locks);
                    give_back_as_noted(&camera, note.clone());
                }
            }
            assert!(*camera.borrow() == owners && !note.exists(), "{ending}");
        }
    }

    proptest! {
        #[test]
        fn a_damaged_note_touches_no_other_control_and_is_thrown_away(
            noted in btree_map(select(vec![AUTOFOCUS, FOCUS, EXPOSURE_MODE, EXPOSURE, 7]), any::<i64>(), 0..5),
            damage in vec(any::<(Index, u8)>(), 0..3),
        ) {
            let folder = tempfile::TempDir::new().unwrap();
            let note = folder.path().join("note.json");
            let mut bytes = serde_json::to_vec(&noted).unwrap();
            for (place, byte) in damage {
                *place.get_mut(&mut bytes) = byte;
            }
            fs::write(&note, bytes).unwrap();
            let camera = &RefCell::new(Borrowed::new());
            give_back_as_noted(&camera, note.clone());
            prop_assert!(camera.borrow().keys().all(|id| [AUTOFOCUS, FOCUS, EXPOSURE_MODE, EXPOSURE].contains(id)));
            prop_assert!(!note.exists());
        }
    }
}
