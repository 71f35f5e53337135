//! Runs and shards, merged into groups of samples.

use std::collections::BTreeSet;
use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::group::Group;
use super::setup::{self, Source};
use super::trust;
use crate::engine::Engine;
use crate::picture::text::{counted, grouped, listed, printable};
use crate::records::{
    self, Certificate, Environment, RecordsError, Run, Sample, Scope, Status, Witnesses, counterpart,
    cross_check, distinct, median, without_variant,
};

/// The samples of one or more runs. Those of different runs never share a group.
#[derive(Clone, Debug)]
pub struct Campaign {
    pub(super) sources: Vec<Source>,
    /// In the order of their cases, and within a case in the order first run.
    pub(super) groups: Vec<Group>,
    /// The engines that gave a wrong answer, if only in a sample that was left out as doubled.
    pub(super) discredited: BTreeSet<String>,
    pub(super) witnesses: Witnesses,
    /// The certificates that are `WRONG` or `ERROR`.
    pub(super) failed_proofs: Vec<Certificate>,
    warnings: Vec<String>,
}

impl Campaign {
    /// Reads and merges records files.
    pub fn read(paths: &[impl AsRef<Path>]) -> Result<Self, RecordsError> {
        let mut runs = Vec::new();
        for path in paths.iter().map(AsRef::as_ref) {
            let in_file = records::read(path)?;
            let several = in_file.len() > 1;
            for (number, run) in (1..).zip(in_file) {
                let suffix = if several { format!(" (run {number})") } else { String::new() };
                runs.push((format!("{}{suffix}", path.display()), run));
            }
        }
        Ok(Self::merge(runs))
    }

    /// Merges named runs. Where two hold the same case, engine and scope, the first is kept.
    pub fn merge(runs: Vec<(String, Run)>) -> Self {
        let (mut sources, mut samples, mut origins) = (Vec::new(), Vec::new(), Vec::new());
        let witnesses = Witnesses::of(runs.iter().map(|(_, run)| run));
        let mut failed_proofs = Vec::new();
        for (name, Run { environment, samples: mut taken, certificates, .. }) in runs {
            failed_proofs.extend(certificates.into_iter().filter(|proof| proof.status.is_fault()));
            origins.resize(origins.len() + taken.len(), sources.len());
            samples.append(&mut taken);
            sources.push(Source { name, environment });
        }
        let mut warnings = setup::merge_warnings(&sources);
        warnings.extend(unfinished_runs(&sources, &samples, &origins));
        warnings.extend(separate_namesakes(&mut samples));
        cross_check(&mut samples, &witnesses);
        // A proof holds even if its samples are left out as doubled.
        let proved = samples.iter().filter(|sample| sample.certified);
        let certified = proved.map(|sample| sample.input_sha256.clone()).collect();
        let wrong = samples.iter().filter(|sample| sample.status == Status::Wrong);
        let discredited = wrong.map(|sample| sample.engine.clone()).collect();
        let mut campaign =
            Self { sources, groups: Vec::new(), discredited, witnesses, failed_proofs, warnings };
        campaign.add_groups(samples, &origins);
        campaign.sort_groups();
        trust::weigh_unsat_answers(&mut campaign.groups, &campaign.sources, &certified);
        campaign.warnings.extend(campaign.discredited.iter().map(|engine| {
            format!(
                "A wrong answer came from {engine}, which therefore gets no ratio, rank or curve on any case."
            )
        }));
        campaign.warnings.extend(campaign.waiting_warning());
        campaign.warnings.iter_mut().for_each(|warning| *warning = printable(warning));
        campaign
    }

    /// Everything that is missing, doubled, wrong, disturbed or from another set-up, as sentences.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The engines that have samples, in order of first appearance.
    pub(super) fn engines(&self) -> Vec<&str> {
        distinct(self.groups.iter().map(Group::engine))
    }

    /// Says how many samples waited for the CPU, and how badly, if any did.
    fn waiting_warning(&self) -> Option<String> {
        let completed = || self.groups.iter().flat_map(Group::completed);
        let percentages = completed().filter(|sample| sample.has_waited()).filter_map(|sample| {
            sample.process_cpu_ns?.saturating_mul(100).checked_div(sample.process_wall_ns?)
        });
        let (waited, share) = (self.groups.iter().map(Group::waited).sum::<usize>(), median(percentages)?);
        let loads = self.sources.iter().filter_map(|source| Some(source.environment.load_average?[0]));
        let load =
            loads.reduce(f64::max).map(|load| format!(" The load average at the start was {load:.1}."));
        Some(format!(
            "Waiting for the CPU disturbed {} of {}: they ran for {share}% of their time in the median. Times by the \
             wall clock are too long there, and timeouts may have come too early.{}",
            grouped(waited as u64),
            counted(completed().count(), "completed sample"),
            load.unwrap_or_default(),
        ))
    }

    fn add_groups(&mut self, samples: Vec<Sample>, origins: &[usize]) {
        let mut positions: FxHashMap<(&str, &str, Scope), (usize, usize)> = FxHashMap::default();
        let mut seen = FxHashSet::default();
        let mut doubled: Vec<Vec<&Sample>> = vec![Vec::new(); self.sources.len()];
        let mut destinations = Vec::with_capacity(samples.len());
        for (sample, &run) in samples.iter().zip(origins) {
            let next = positions.len();
            let (position, owner) =
                *positions.entry((&sample.case, &sample.engine, sample.scope)).or_insert((next, run));
            let is_new = owner == run && seen.insert((position, sample.sample_index));
            destinations.push(is_new.then_some(position));
            doubled[run].extend((!is_new).then_some(sample));
        }
        for (source, samples) in self.sources.iter().zip(doubled).filter(|(_, samples)| !samples.is_empty()) {
            let cases: BTreeSet<&str> = samples.iter().map(|sample| sample.case.as_str()).collect();
            let wrong = samples.iter().filter(|sample| sample.status == Status::Wrong).count();
            let wrong = if wrong > 0 { format!(", {wrong} of them WRONG") } else { String::new() };
            self.warnings.push(format!(
                "Left out of {}, because the same case, engine and scope came earlier: {}{wrong} ({}).",
                source.name,
                counted(samples.len(), "sample"),
                listed(cases)
            ));
        }
        for ((sample, &run), destination) in samples.into_iter().zip(origins).zip(destinations) {
            match destination {
                Some(position) if position < self.groups.len() => self.groups[position].samples.push(sample),
                Some(_) => {
                    let is_discredited = self.discredited.contains(&sample.engine);
                    self.groups.push(Group { run, samples: vec![sample], evidence: None, is_discredited });
                }
                None => {}
            }
        }
    }

    /// Puts the cases of all shards back into the order of the whole run.
    fn sort_groups(&mut self) {
        let planned = self
            .sources
            .iter()
            .flat_map(|source| &source.environment.inputs)
            .map(|input| input.case.as_str());
        let mut ranks: FxHashMap<String, usize> = FxHashMap::default();
        for case in planned.chain(self.groups.iter().map(Group::case)) {
            if !ranks.contains_key(case) {
                ranks.insert(case.to_owned(), ranks.len());
            }
        }
        self.groups.sort_by_cached_key(|group| ranks[group.case()]);
    }
}

/// Renames a case whose name stood for other bytes in an earlier sample, so that neither its times
/// nor its answers are held against that one's.
fn separate_namesakes(samples: &mut [Sample]) -> Vec<String> {
    let mut hashes: FxHashMap<String, String> = FxHashMap::default();
    let mut warnings = BTreeSet::new();
    for sample in samples {
        match hashes.get(&sample.case) {
            None => drop(hashes.insert(sample.case.clone(), sample.input_sha256.clone())),
            Some(hash) if *hash == sample.input_sha256 => {}
            Some(_) => {
                let renamed = format!("{} (input {:.8})", sample.case, sample.input_sha256);
                warnings.insert(format!(
                    "The case {} stands for two inputs. The later is shown as {renamed}.",
                    sample.case
                ));
                sample.case = renamed;
            }
        }
    }
    warnings.into_iter().collect()
}

/// The engines and scopes that apply to a case of this run.
fn planned_groups(environment: &Environment, is_formula: bool) -> impl Iterator<Item = (&str, Scope)> {
    environment.engines.iter().flat_map(move |name| {
        let decides_formula =
            Engine::all().iter().any(|engine| engine.decides_formula && engine.name == counterpart(name));
        let applies =
            move |&scope: &Scope| !decides_formula || (is_formula && scope == Scope::FileToVerifiedDecision);
        environment.scopes.iter().copied().filter(applies).map(move |scope| (name.as_str(), scope))
    })
}

/// Names the runs that stopped before every case had all its samples.
fn unfinished_runs(sources: &[Source], samples: &[Sample], origins: &[usize]) -> Vec<String> {
    let mut counts: FxHashMap<(usize, &str, &str, Scope), u32> = FxHashMap::default();
    let mut formulas = FxHashSet::default();
    for (sample, &run) in samples.iter().zip(origins) {
        // A variant of a formula's region is a region only.
        if sample.variables.is_some() && without_variant(&sample.case) == sample.case {
            formulas.insert((run, sample.case.as_str()));
        }
        *counts.entry((run, &sample.case, &sample.engine, sample.scope)).or_default() += 1;
    }
    let mut fewest: FxHashMap<(usize, &str), u32> = FxHashMap::default();
    for (&(run, case, ..), &count) in &counts {
        fewest.entry((run, case)).and_modify(|fewest| *fewest = count.min(*fewest)).or_insert(count);
    }
    let warning = |(run, Source { name, environment, .. }): (usize, &Source)| {
        let is_short = |case: &&String| {
            let case = case.as_str();
            let mut planned = planned_groups(environment, formulas.contains(&(run, case)));
            fewest.get(&(run, case)).is_none_or(|&count| count < environment.samples)
                || planned.any(|(engine, scope)| !counts.contains_key(&(run, case, engine, scope)))
        };
        let short = listed(environment.cases.iter().filter(is_short));
        let planned = counted(environment.samples as usize, "sample");
        (!short.is_empty())
            .then(|| format!("Unfinished: {name} has fewer than the planned {planned} for {short}."))
    };
    sources.iter().enumerate().filter_map(warning).collect()
}
