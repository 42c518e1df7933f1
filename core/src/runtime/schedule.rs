//! The phases and the systems in them.

use super::clock::check_period;
use super::modules::ModuleId;
use super::stats::Tally;
use crate::components::ComponentType;
use crate::error::{Error, Result};
use crate::queries::QueryId;

/// A stage of a frame.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Phase(pub(crate) u32);

macro_rules! built_in_phases {
    ($($(#[$doc:meta])* $constant:ident $name:literal = $number:literal,)+) => {
        impl Phase {
            $($(#[$doc])* pub const $constant: Self = Self($number);)+
            pub(super) const BUILT_IN: &[&str] = &[$($name),+];
        }
    };
}

built_in_phases!(
    /// First of the phases that run once, before the first frame.
    PRE_START "PreStart" = 0,
    /// Runs once, before the first frame.
    START "Start" = 1,
    /// Last of the phases that run once.
    POST_START "PostStart" = 2,
    /// First in every frame.
    LOAD "Load" = 3,
    /// After `LOAD`.
    POST_LOAD "PostLoad" = 4,
    /// Before the fixed steps.
    PRE_UPDATE "PreUpdate" = 5,
    /// Runs once for each whole fixed step that has accumulated.
    FIXED_UPDATE "FixedUpdate" = 6,
    /// After the fixed steps.
    UPDATE "Update" = 7,
    /// After `UPDATE`.
    POST_UPDATE "PostUpdate" = 8,
    /// Before `RENDER`.
    PRE_RENDER "PreRender" = 9,
    /// For drawing.
    RENDER "Render" = 10,
    /// Last in every frame.
    POST_RENDER "PostRender" = 11,
);

/// Systems are numbered in the order of registration, and a number is never reused.
pub(crate) type SystemId = u32;

pub(crate) struct System {
    /// The built-in systems have none, and come last in their phase.
    pub name: Option<Box<str>>,
    pub phase: Phase,
    /// A system with a query is not called while that is empty.
    pub query: Option<QueryId>,
    pub module: Option<ModuleId>,
    pub enabled: bool,
    pub gated: bool,
    pub parallel: bool,
    /// Each type that it uses, and whether it writes it.
    pub access: Vec<(ComponentType, bool)>,
    pub after: Vec<SystemId>,
    pub interval: Option<f64>,
    pub leftover: f64,
    pub since_run: f64,
    /// Whether it has had a turn in this world, which no restore has undone.
    pub started: bool,
    /// Whether it has had one in the world's history, which a snapshot may have brought from another world.
    pub has_run: bool,
    pub last_stamp: u64,
    /// The stamp of the first run in which it asked what has changed, or zero.
    pub followed_from: u64,
    /// The same for the first in which it asked what was removed.
    pub reads_removals_from: u64,
    pub(super) stats: Tally,
}

/// A system's place in a phase, as of the phase's start.
#[derive(Clone, Copy)]
pub(super) struct Planned {
    pub id: SystemId,
    pub interval: Option<f64>,
    pub parallel: bool,
    /// Whether it may run beside those before it, back to the last that may not.
    pub joins: bool,
}

#[derive(Default)]
pub(super) struct PhaseEntry {
    pub name: Box<str>,
    pub followers: Vec<Phase>,
    pub members: Vec<SystemId>,
    pub plan: Vec<Planned>,
    pub edited: bool,
}

#[derive(Default)]
pub(crate) struct Schedule {
    /// Empty until the schedule is first used.
    pub(super) phases: Vec<PhaseEntry>,
    pub(super) systems: Vec<Option<Box<System>>>,
}

impl Schedule {
    pub(super) fn phase(&mut self, phase: Phase) -> Result<&mut PhaseEntry> {
        if self.phases.is_empty() {
            self.phases
                .extend(Phase::BUILT_IN.iter().map(|&name| PhaseEntry { name: name.into(), ..PhaseEntry::default() }));
        }
        self.phases.get_mut(phase.0 as usize).ok_or(Error::ForeignHandle)
    }

    pub fn add_phase(&mut self, name: &str, after: Option<Phase>) -> Result<Phase> {
        self.phase(after.unwrap_or(Phase::START))?;
        if self.phases.iter().any(|phase| *phase.name == *name) {
            return Err(Error::NameTaken(name.into()));
        }
        let phase = Phase(self.phases.len() as u32);
        self.phases.push(PhaseEntry { name: name.into(), ..PhaseEntry::default() });
        after.into_iter().for_each(|anchor| self.phases[anchor.0 as usize].followers.push(phase));
        Ok(phase)
    }

    pub fn add_system(
        &mut self,
        name: Option<&str>,
        phase: Phase,
        query: Option<QueryId>,
        module: Option<ModuleId>,
    ) -> Result<SystemId> {
        if let Some(name) = name.filter(|_| self.systems.iter().flatten().any(|system| system.name.as_deref() == name))
        {
            return Err(Error::NameTaken(name.into()));
        }
        let id = self.systems.len() as SystemId;
        let entry = self.phase(phase)?;
        entry.members.push(id);
        if name.is_none() {
            // It joins a phase that is under way, so that no frame depends on when it was first needed.
            entry.plan.push(Planned { id, interval: None, parallel: false, joins: false });
        }
        let (access, after, stats) = Default::default();
        self.systems.push(Some(Box::new(System {
            name: name.map(Box::from),
            phase,
            query,
            module,
            enabled: true,
            gated: false,
            parallel: false,
            access,
            after,
            interval: None,
            leftover: 0.0,
            since_run: 0.0,
            started: false,
            has_run: false,
            last_stamp: 0,
            reads_removals_from: 0,
            followed_from: 0,
            stats,
        })));
        self.edit(id).map(|_| id)
    }

    pub fn system(&mut self, id: SystemId) -> Result<&mut System> {
        match self.systems.get_mut(id as usize) {
            Some(Some(system)) => Ok(system),
            _ => Err(Error::Removed),
        }
    }

    /// Every system, the built-in ones too.
    pub fn all(&self) -> impl Iterator<Item = &System> {
        self.systems.iter().flatten().map(Box::as_ref)
    }

    #[cfg(feature = "tooling")]
    pub fn all_mut(&mut self) -> impl Iterator<Item = &mut System> {
        self.systems.iter_mut().flatten().map(Box::as_mut)
    }

    /// A system that is not built in, and the name of its phase.
    #[cfg(feature = "explorer")]
    pub fn named(&self, id: SystemId) -> Option<(&System, &str)> {
        let system = self.systems.get(id as usize)?.as_deref().filter(|system| system.name.is_some())?;
        Some((system, &self.phases[system.phase.0 as usize].name))
    }

    /// A system, to be changed in a way that its phase follows from its next start on.
    pub fn edit(&mut self, id: SystemId) -> Result<&mut System> {
        let phase = self.system(id)?.phase;
        self.phases[phase.0 as usize].edited = true;
        self.system(id)
    }

    pub fn set_interval(&mut self, id: SystemId, seconds: f64) -> Result<()> {
        let interval = check_period(seconds)?;
        self.edit(id).map(|system| system.interval = Some(interval))
    }

    /// Removes a system, and gives the query that it held.
    pub fn remove(&mut self, id: SystemId) -> Result<Option<QueryId>> {
        let (phase, query) = self.edit(id).map(|system| (system.phase, system.query))?;
        self.systems[id as usize] = None;
        self.phases[phase.0 as usize].members.retain(|&member| member != id);
        self.systems.iter_mut().flatten().for_each(|system| system.after.retain(|&earlier| earlier != id));
        Ok(query)
    }

    pub fn members_of(&self, module: ModuleId) -> Vec<SystemId> {
        (0..)
            .zip(&self.systems)
            .filter(|(_, system)| system.as_ref().is_some_and(|system| system.module == Some(module)))
            .map(|(id, _)| id)
            .collect()
    }
}
