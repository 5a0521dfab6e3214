//! Acts out simulated games on the virtual table.

mod director;
mod family;
mod hands;
#[cfg(test)]
mod marker_tests;
#[cfg(test)]
mod scissors;
mod stage;
#[cfg(test)]
mod starter_tests;
#[cfg(test)]
mod tests;
mod watchers;
mod webcam;

use std::path::Path;

use anyhow::Result;

use tablesight_games::Simulation;
use tablesight_output::VideoWriter;
use tablesight_referee::DiceSource;
use tablesight_sim::{CameraEffects, Film};

use self::director::Director;
use self::family::Family;
pub use self::family::Tally;
pub use self::hands::Habits;
use self::stage::Stage;
use self::watchers::PerfectSight;
pub use self::webcam::{Evening, Webcam};
use crate::recording::Recording;

/// As many as vision looks at.
pub const FRAMES_PER_SECOND: f64 = 10.0;
/// Sensor noise would make a video many times the size.
const NO_NOISE: CameraEffects = CameraEffects { noise: 0.0, ..CameraEffects::WEBCAM };

pub struct Filmed {
    /// As a referee with perfect sight would log it.
    pub recording: Recording,
    /// On the recording's clock, with no frame drawn yet.
    pub film: Film,
}

impl Filmed {
    /// With typed dice, and presses for whatever hands do not do.
    pub fn of(simulation: Simulation) -> Result<Self> {
        Self::through(simulation, NO_NOISE)
    }

    pub fn through(simulation: Simulation, look: CameraEffects) -> Result<Self> {
        Director::film(simulation, look)
    }

    /// With real dice, and a press only where the referee cannot follow.
    pub fn with_camera_dice(simulation: Simulation) -> Result<Self> {
        let mut stage = Stage::set_for(&simulation, NO_NOISE)?;
        stage.start.set_dice(DiceSource::Camera);
        let mut sight = PerfectSight::of(&stage)?;
        Family::new(simulation, &mut stage, Habits::TIDY, 0).play(&mut sight)?;
        Ok(sight.close(stage.film))
    }

    pub fn write_video(&mut self, path: &Path, mut progress: impl FnMut(f64)) -> Result<()> {
        let lens = self.film.scene().camera.lens;
        let mut writer = VideoWriter::create(path, FRAMES_PER_SECOND, (lens.width, lens.height))?;
        for frame in self.film.frames(FRAMES_PER_SECOND) {
            let frame = frame?;
            writer.write(frame.picture.colour()?)?;
            progress(frame.time_s);
        }
        writer.finish()
    }
}

/// One game in a quiet room.
pub fn play_through_camera(simulation: Simulation, habits: Habits, seed: u64) -> Result<Tally> {
    Webcam::new()?.play(simulation, habits, seed, Evening::default())
}
