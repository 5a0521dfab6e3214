//! A short tune for each moment, made from sine waves when it is wanted.

use std::f32::consts::TAU;
use std::num::NonZero;
use std::time::Duration;

use anyhow::Result;
use rodio::DeviceSinkBuilder;
use rodio::buffer::SamplesBuffer;

use tablesight_games::MomentKind;

const RATE: NonZero<u32> = NonZero::new(44_100).unwrap();
const LOUDNESS: f32 = 0.22;

/// A note: its pitch at the start and at the end, in semitones from middle C, and its length in seconds.
type Tone = (i8, i8, f32);

/// Good news rises and bad news falls, so that the two can be told apart with no words.
fn tune(kind: MomentKind) -> &'static [Tone] {
    match kind {
        MomentKind::Ambush => &[(11, 11, 0.09), (5, 5, 0.09), (11, 11, 0.09), (5, 4, 0.35)],
        MomentKind::BossArrives => &[(-8, -8, 0.3), (-7, -7, 0.3), (-8, -8, 0.18), (-14, -15, 0.7)],
        MomentKind::BossEscapes => &[(2, -1, 0.12), (1, -2, 0.12), (0, -3, 0.12), (-6, 24, 0.5)],
        MomentKind::Trap => &[(22, 22, 0.04), (16, -10, 0.45), (-12, -12, 0.2)],
        MomentKind::Escape => &[(0, 14, 0.25), (19, 19, 0.3)],
        MomentKind::Rescue => &[(4, 4, 0.12), (9, 9, 0.12), (11, 11, 0.12), (16, 16, 0.45)],
        MomentKind::Treasure => &[(21, 21, 0.07), (25, 25, 0.07), (28, 28, 0.35)],
        MomentKind::Hit => &[(9, 7, 0.05), (4, 2, 0.05), (11, 9, 0.05), (6, 4, 0.05), (26, 0, 0.25)],
        MomentKind::Miss => &[(9, 7, 0.05), (4, 2, 0.05), (11, 9, 0.05), (6, 4, 0.05), (-3, -3, 0.25)],
        MomentKind::Capture | MomentKind::Home => &[(7, 7, 0.1), (11, 11, 0.1), (14, 14, 0.35)],
        MomentKind::BossCaptured => {
            &[(2, 2, 0.13), (7, 7, 0.13), (11, 11, 0.13), (14, 14, 0.26), (11, 11, 0.13), (19, 19, 0.6)]
        }
        MomentKind::Win => &[
            (0, 0, 0.14),
            (4, 4, 0.14),
            (7, 7, 0.14),
            (9, 9, 0.28),
            (7, 7, 0.14),
            (11, 11, 0.14),
            (14, 14, 0.14),
            (12, 12, 0.8),
        ],
        MomentKind::NoWin => &[(7, 7, 0.3), (3, 3, 0.3), (2, 2, 0.3), (0, -1, 0.7)],
    }
}

fn samples(kind: MomentKind) -> Vec<f32> {
    const ATTACK_S: f32 = 0.006;
    let rate = RATE.get() as f32;
    let mut samples = Vec::new();
    for &(from, to, length_s) in tune(kind) {
        let mut phase: f32 = 0.0;
        for index in 0..(length_s * rate) as u32 {
            let time_s = index as f32 / rate;
            let share = time_s / length_s;
            let semitones = f32::from(from) + f32::from(to - from) * share;
            phase = (phase + TAU * 261.63 * (semitones / 12.0).exp2() / rate) % TAU;
            // The overtones let a laptop's speaker play the low notes.
            let wave = phase.sin() + 0.45 * (2.0 * phase).sin() + 0.25 * (3.0 * phase).sin();
            samples.push(LOUDNESS * wave * (time_s / ATTACK_S).min(1.0) * (1.0 - share * share));
        }
    }
    samples
}

/// Returns at once. With no sound device, nothing happens.
pub fn play(kind: MomentKind) {
    // The sound system's own complaints are C's.
    tablesight_camera::silence_libraries();
    std::thread::spawn(move || play_to_the_end(samples(kind)));
}

/// The device is open only meanwhile, since an open one keeps a thread busy.
fn play_to_the_end(samples: Vec<f32>) -> Result<()> {
    const LATENCY: Duration = Duration::from_millis(400);
    let mut device = DeviceSinkBuilder::from_default_device()?.with_error_callback(drop).open_sink_or_fallback()?;
    device.log_on_drop(false);
    let length = Duration::from_secs_f32(samples.len() as f32 / RATE.get() as f32);
    device.mixer().add(SamplesBuffer::new(NonZero::<u16>::MIN, RATE, samples));
    std::thread::sleep(length + LATENCY);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sound_is_short_audible_and_has_no_clicks_or_clipping() {
        for kind in [MomentKind::BossArrives, MomentKind::Trap, MomentKind::Treasure, MomentKind::Win] {
            let samples = samples(kind);
            let loudest = samples.iter().fold(0.0_f32, |most, sample| most.max(sample.abs()));
            assert!(samples.len() < 2 * RATE.get() as usize && (0.2..0.5).contains(&loudest), "{kind:?}");
            assert!(samples.windows(2).all(|pair| (pair[0] - pair[1]).abs() < 0.15), "{kind:?}");
        }
    }
}
