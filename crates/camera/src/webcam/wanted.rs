//! Which device nodes could be the camera that someone asked for.

use serde::{Deserialize, Serialize};

use crate::{CameraChoice, Source};

/// A number and a name. Linux lists each camera twice, once for metadata, and only opening a node tells which is which.
pub type DeviceNode = (u32, String);

/// A camera that has been open.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KnownCamera {
    pub name: String,
    /// The numbers of other cameras of the same name, which must not stand in for it.
    pub twins: Vec<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Wanted {
    Chosen(CameraChoice),
    /// By name, since a camera that is plugged in again may get another number.
    Again(KnownCamera),
}

impl Wanted {
    pub fn among<'a>(&self, nodes: &'a [DeviceNode]) -> Vec<&'a DeviceNode> {
        let matching = |test: &dyn Fn(&DeviceNode) -> bool| nodes.iter().filter(|node| test(node)).collect();
        match self {
            Self::Again(known) => matching(&|(number, name)| *name == known.name && !known.twins.contains(number)),
            Self::Chosen(CameraChoice::Any) => matching(&|_| true),
            Self::Chosen(CameraChoice::Number(wanted)) => matching(&|(number, _)| number == wanted),
            Self::Chosen(CameraChoice::Name(whole)) if nodes.iter().any(|(_, name)| name == whole) => {
                matching(&|(_, name)| name == whole)
            }
            Self::Chosen(CameraChoice::Name(part)) => {
                matching(&|(_, name)| name.to_lowercase().contains(&part.to_lowercase()))
            }
        }
    }

    /// What to say when none of `nodes` is this camera.
    pub fn absence(&self, nodes: &[DeviceNode]) -> String {
        match self {
            Self::Again(known) => format!("The camera \"{}\" was unplugged. Plug it in again to carry on.", known.name),
            Self::Chosen(choice) if !nodes.is_empty() && *choice != CameraChoice::Any => format!(
                "There is no {} that gives pictures. Plug it in, or choose another: `tablesight cameras` lists them.",
                Source::Camera(choice.clone())
            ),
            Self::Chosen(_) => "No camera was found. Plug in a webcam, or use a phone's stream or a video.".into(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn numbers(wanted: Wanted, nodes: &[(u32, &str)]) -> Vec<u32> {
        let nodes: Vec<_> = nodes.iter().map(|&(number, name)| (number, name.to_owned())).collect();
        wanted.among(&nodes).into_iter().map(|(number, _)| *number).collect()
    }

    #[test]
    fn a_whole_name_beats_a_part_of_one() {
        let named =
            |name: &str| numbers(Wanted::Chosen(CameraChoice::Name(name.into())), &[(0, "Cam Pro"), (2, "Cam")]);
        assert_eq!([named("Cam"), named("PRO"), named("cam"), named("other")], [vec![2], vec![0], vec![0, 2], vec![]]);
    }

    #[test]
    fn a_camera_is_found_again_under_another_number_but_its_twin_is_not_taken() {
        let again = || Wanted::Again(KnownCamera { name: "Cam".into(), twins: vec![4] });
        assert_eq!(numbers(again(), &[(0, "Laptop"), (4, "Cam")]), [0_u32; 0]);
        assert_eq!(numbers(again(), &[(0, "Laptop"), (4, "Cam"), (6, "Cam")]), [6]);
    }
}
