//! The watchdog, against shell scripts that stand in for the capture process.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::Result;
use tokio::process::Command;

use super::wanted::Wanted;
use super::watchdog::Watchdog;
use crate::tests::next_word;
use crate::{CameraChoice, Frames, Locks};

const PRELUDE: &str = r#"
opened() { echo '{"Opened":{"name":"Cam","twins":[]}}'; }
frame() { printf '{"Frame":{"encoding":"grey","width":2,"height":2,"length":4}}\nabcd'; }
trouble() { echo "{\"Trouble\":\"$1\"}"; }
stall() { exec sleep 60; }
"#;

/// The script gets what is wanted as `$0`.
async fn camera(script: &str, patient: bool) -> Result<Frames> {
    let script = format!("{PRELUDE}{script}");
    let launch = move |wanted: &Wanted| {
        let mut command = Command::new("sh");
        command.arg("-c").arg(&script).arg(serde_json::to_string(wanted).unwrap());
        command
    };
    let saved = BTreeMap::from([("Cam".to_owned(), Locks { focus: true, exposure: false })]);
    let mut watchdog = Watchdog::new(Wanted::Chosen(CameraChoice::Number(0)), saved);
    watchdog.running = Duration::from_millis(300);
    watchdog.rest = Duration::from_millis(50);
    Frames::supplied("camera:0", patient, |feed| watchdog.run(launch, feed)).await
}

#[tokio::test]
async fn a_stalled_or_dead_process_is_replaced_by_one_that_asks_for_the_same_camera() {
    for ending in ["stall", "exit 1", "echo nonsense; stall"] {
        let script = format!("case $0 in *Again*Cam*) opened; frame; stall;; *) opened; frame; {ending};; esac");
        let mut frames = camera(&script, false).await.unwrap();
        assert_eq!(frames.camera().unwrap(), "Cam");
        assert_eq!(next_word(&mut frames).await, "frame");
        assert!(next_word(&mut frames).await.contains("\"Cam\" is not sending pictures"));
        assert_eq!(next_word(&mut frames).await, "recovered");
        assert_eq!(next_word(&mut frames).await, "frame");
    }
}

#[tokio::test]
async fn trouble_before_the_first_frame_is_an_error_unless_the_caller_is_patient() {
    let script = "trouble 'In use.'; trouble 'In use.'; opened; frame; stall";
    assert_eq!(camera(script, false).await.err().unwrap().to_string(), "In use");
    let mut frames = camera(script, true).await.unwrap();
    for word in ["In use.", "recovered", "frame"] {
        assert_eq!(next_word(&mut frames).await, word);
    }
}

#[tokio::test]
async fn saved_locks_and_then_chosen_ones_reach_the_process() {
    let script = r#"echo_locks() { read locks; trouble "$(echo "$locks" | tr -d '"')"; }
        opened; echo_locks; while :; do echo '"Waiting"'; sleep 0.05; done & echo_locks; kill $!; stall"#;
    let mut frames = camera(script, true).await.unwrap();
    assert_eq!(next_word(&mut frames).await, "{focus:true,exposure:false}");
    frames.set_locks(Locks { focus: false, exposure: true });
    assert_eq!(next_word(&mut frames).await, "{focus:false,exposure:true}");
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn dropping_the_frames_ends_the_process() {
    let mut frames = camera("trouble $$; stall", true).await.unwrap();
    let program = std::path::Path::new("/proc").join(next_word(&mut frames).await).join("exe");
    assert!(program.exists());
    drop(frames);
    for _ in 0..500 {
        if !program.exists() {
            return;
        }
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
    panic!("the process is still running");
}
