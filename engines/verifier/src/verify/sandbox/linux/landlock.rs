//! Keeps a server inside its scratch folder, with Landlock.

use std::error::Error;
use std::path::Path;

use landlock::{
    ABI, AccessFs, AccessNet, CompatLevel, Compatible, PathBeneath, PathFd, Ruleset, RulesetAttr,
    RulesetCreatedAttr, Scope, path_beneath_rules,
};

/// Lets this thread, and whatever it starts, write only under `folder`.
pub(super) fn restrict_thread(
    folder: &Path,
    is_offline: bool,
) -> Result<(), Box<dyn Error + Send + Sync>> {
    // ABI 4 is the first to cover TCP. What later ones add is taken where the kernel has it.
    let writes = AccessFs::from_write(ABI::V4);
    let mut rules =
        Ruleset::default().set_compatibility(CompatLevel::HardRequirement).handle_access(writes)?;
    if is_offline {
        rules = rules
            .handle_access(AccessNet::ConnectTcp)?
            .set_compatibility(CompatLevel::BestEffort)
            .handle_access(AccessNet::ConnectSendUdp)?
            .handle_access(AccessFs::ResolveUnix)?
            .scope(Scope::AbstractUnixSocket)?;
    }
    let inside = if is_offline { writes | AccessFs::ResolveUnix } else { writes };
    rules
        .set_compatibility(CompatLevel::BestEffort)
        .scope(Scope::Signal)?
        .create()?
        .add_rule(PathBeneath::new(PathFd::new(folder)?, inside))?
        .add_rules(path_beneath_rules(["/dev/null", "/dev/zero"], writes))?
        .restrict_self()?;
    Ok(())
}
