//! Robust least squares for one camera and the poses of everything it sees, together.
//!
//! Each item's own unknowns touch only its own tags, so they are eliminated first (the Schur complement) and the cost
//! grows in proportion to the number of items.

use nalgebra::{SMatrix, SVector};

use super::item::{Item, OWN, OWN_STEPS, Own};
use super::rig::{Prior, Rig, SHARED, SHARED_STEPS, Shared, SharedMatrix};
use crate::statistics::median;

type OwnMatrix = SMatrix<f64, OWN, OWN>;
type Coupling = SMatrix<f64, SHARED, OWN>;

/// A tag whose corners miss by this many standard errors counts half.
const OUTLIER: f64 = 3.0;

/// A least-squares problem and its present answer.
#[derive(Clone)]
pub struct BundleAdjustment {
    pub rig: Rig,
    /// With none, the rig is held as it is.
    pub prior: Option<Prior>,
    pub items: Vec<Item>,
    /// The measurements' errors are this many times what they claim.
    pub noise_factor: f64,
}

/// One item's part of the normal equations.
struct Block {
    own: OwnMatrix,
    slope: Own,
    coupling: Coupling,
}

/// How sure a fit is.
pub struct Covariance {
    pub shared: SharedMatrix,
    /// For each item, the covariance of its own unknowns, x, y and z first, if the rig were exact.
    pub own: Vec<OwnMatrix>,
    /// For each item, how those follow an error in the shared unknowns.
    pub follows: Vec<SMatrix<f64, OWN, SHARED>>,
}

impl BundleAdjustment {
    /// Levenberg-Marquardt.
    pub fn solve(&mut self) {
        let mut damping = 1e-6;
        let mut cost = self.total_cost();
        for _ in 0..40 {
            let (normal, slope, blocks) = self.linearise(self.prior.is_some());
            let before = cost;
            while damping < 1e6 {
                if let Some((rig, owns)) = self.try_step(&normal, &slope, &blocks, damping) {
                    let tried = self.cost(&rig, owns.iter().copied());
                    if tried <= cost {
                        self.rig = rig;
                        cost = tried;
                        damping /= 20.0;
                        self.items.iter_mut().zip(owns).for_each(|(item, own)| item.set_unknowns(&own));
                        break;
                    }
                }
                damping = (damping * 20.0).max(1e-9);
            }
            if before - cost < 0.05 {
                break;
            }
        }
    }

    /// The typical residual of a tag's corners, in the standard errors that the measurements claim.
    pub fn typical_residual(&self) -> f64 {
        median(self.tag_residuals()).unwrap_or(f64::INFINITY)
    }

    /// Their geometric mean, which one spoilt tag of two does not decide.
    pub fn mean_residual(&self) -> f64 {
        (self.tag_residuals().map(f64::ln).sum::<f64>() / self.tag_residuals().count() as f64).exp()
    }

    fn tag_residuals(&self) -> impl Iterator<Item = f64> {
        let residuals = self.items.iter().flat_map(|item| item.residuals(&self.rig, &item.unknowns()));
        // Of a tag's eight numbers, about three are spent on its own pose.
        residuals.map(|residual| (residual.norm_squared() / 5.0).sqrt())
    }

    /// How badly everything fits, priors included.
    pub fn total_cost(&self) -> f64 {
        self.cost(&self.rig, self.items.iter().map(Item::unknowns))
    }

    /// Of the first item's own unknowns, if the rig were exact.
    pub fn own_covariance(&self) -> Option<OwnMatrix> {
        let (.., blocks) = self.linearise(false);
        Some(blocks.first()?.own.cholesky()?.inverse())
    }

    pub fn covariance(&self) -> Option<Covariance> {
        let (mut normal, _, blocks) = self.linearise(true);
        let mut own = Vec::new();
        let mut follows = Vec::new();
        for block in blocks {
            let inverse = block.own.cholesky()?.inverse();
            normal -= block.coupling * inverse * block.coupling.transpose();
            own.push(inverse);
            follows.push(-inverse * block.coupling.transpose());
        }
        let shared = if self.prior.is_some() { normal.cholesky()?.inverse() } else { SharedMatrix::zeros() };
        Some(Covariance { shared, own, follows })
    }

    /// A tag's cost and weight under the Cauchy loss.
    fn robust(&self, residual: &SVector<f64, 8>) -> (f64, f64) {
        let variance = self.noise_factor.powi(2);
        let knee = 8.0 * OUTLIER * OUTLIER;
        let share = residual.norm_squared() / variance / knee;
        (knee * share.ln_1p(), 1.0 / (variance * (1.0 + share)))
    }

    fn cost(&self, rig: &Rig, owns: impl Iterator<Item = Own>) -> f64 {
        let shared = self.prior.as_ref().map_or(0.0, |prior| {
            let offset = rig.unknowns() - prior.mean;
            offset.dot(&(prior.information * offset))
        });
        let own = self.items.iter().zip(owns).map(|(item, own)| {
            item.prior_cost(&own).0
                + item.residuals(rig, &own).iter().map(|residual| self.robust(residual).0).sum::<f64>()
        });
        shared + own.sum::<f64>()
    }

    fn linearise(&self, with_rig: bool) -> (SharedMatrix, Shared, Vec<Block>) {
        let (mut normal, mut slope) = match &self.prior {
            Some(prior) => (prior.information, prior.information * (self.rig.unknowns() - prior.mean)),
            None => (SharedMatrix::zeros(), Shared::zeros()),
        };
        let nudged = |index: usize| self.rig.stepped(&Shared::ith(index, SHARED_STEPS[index]));
        let rigs: Vec<Rig> = (0..if with_rig { SHARED } else { 0 }).map(nudged).collect();
        let mut blocks = Vec::with_capacity(self.items.len());
        for item in &self.items {
            let unknowns = item.unknowns();
            let (_, offset, weight) = item.prior_cost(&unknowns);
            let mut block = Block {
                own: OwnMatrix::from_diagonal(&weight),
                slope: offset.component_mul(&weight),
                coupling: Coupling::zeros(),
            };
            let by_rig: Vec<_> = rigs.iter().map(|rig| item.residuals(rig, &unknowns)).collect();
            let by_pose: [_; OWN] =
                std::array::from_fn(|index| item.residuals(&self.rig, &(unknowns + Own::ith(index, OWN_STEPS[index]))));
            for (tag, residual) in item.residuals(&self.rig, &unknowns).iter().enumerate() {
                let weight = self.robust(residual).1;
                let own =
                    SMatrix::<f64, 8, OWN>::from_fn(|row, at| (by_pose[at][tag][row] - residual[row]) / OWN_STEPS[at]);
                block.own += own.tr_mul(&own) * weight;
                block.slope += own.tr_mul(residual) * weight;
                if with_rig {
                    let shared = SMatrix::<f64, 8, SHARED>::from_fn(|row, at| {
                        (by_rig[at][tag][row] - residual[row]) / SHARED_STEPS[at]
                    });
                    block.coupling += shared.tr_mul(&own) * weight;
                    normal += shared.tr_mul(&shared) * weight;
                    slope += shared.tr_mul(residual) * weight;
                }
            }
            blocks.push(block);
        }
        (normal, slope, blocks)
    }

    fn try_step(
        &self,
        normal: &SharedMatrix,
        slope: &Shared,
        blocks: &[Block],
        damping: f64,
    ) -> Option<(Rig, Vec<Own>)> {
        let mut normal = normal + SharedMatrix::from_diagonal(&(normal.diagonal() * damping));
        let mut slope = *slope;
        let mut inverses = Vec::with_capacity(blocks.len());
        for block in blocks {
            let inverse =
                (block.own + OwnMatrix::from_diagonal(&(block.own.diagonal() * damping))).cholesky()?.inverse();
            normal -= block.coupling * inverse * block.coupling.transpose();
            slope -= block.coupling * (inverse * block.slope);
            inverses.push(inverse);
        }
        let step = if self.prior.is_some() { -normal.cholesky()?.solve(&slope) } else { Shared::zeros() };
        let owns = self.items.iter().zip(blocks).zip(inverses);
        let owns = owns
            .map(|((item, block), inverse)| item.unknowns() - inverse * (block.slope + block.coupling.tr_mul(&step)));
        Some((self.rig.stepped(&step), owns.collect()))
    }
}
