//! Keeps a server inside its scratch folder, with Landlock.

use std::path::Path;
use std::thread;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Network {
    Closed,
    Open,
}

/// Runs `spawn` on a thread that can write only under `folder`. Whatever it starts is bound alike.
pub(super) fn within<T: Send>(
    folder: &Path,
    network: Network,
    spawn: impl FnOnce() -> T + Send,
) -> Result<T, String> {
    thread::scope(|scope| {
        let confined = scope.spawn(|| match restrict_thread(folder, network) {
            Ok(()) => Ok(spawn()),
            Err(problem) => Err(problem.to_string()),
        });
        confined.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// Whether this system can forbid both writes and TCP connections.
pub(super) fn is_available() -> bool {
    within(&std::env::temp_dir(), Network::Closed, || ()).is_ok()
}

#[cfg(target_os = "linux")]
fn restrict_thread(folder: &Path, network: Network) -> Result<(), Box<dyn std::error::Error>> {
    use landlock::{
        ABI, AccessFs, AccessNet, CompatLevel, Compatible, PathBeneath, PathFd, Ruleset,
        RulesetAttr, RulesetCreatedAttr, Scope, path_beneath_rules,
    };

    // ABI 4 is the first to cover TCP. What later ones add is taken where the kernel has it.
    let writes = AccessFs::from_write(ABI::V4);
    let mut rules =
        Ruleset::default().set_compatibility(CompatLevel::HardRequirement).handle_access(writes)?;
    if network == Network::Closed {
        rules = rules
            .handle_access(AccessNet::ConnectTcp)?
            .set_compatibility(CompatLevel::BestEffort)
            .handle_access(AccessNet::ConnectSendUdp)?
            .handle_access(AccessFs::ResolveUnix)?
            .scope(Scope::AbstractUnixSocket)?;
    }
    let inside = match network {
        Network::Closed => writes | AccessFs::ResolveUnix,
        Network::Open => writes,
    };
    rules
        .set_compatibility(CompatLevel::BestEffort)
        .scope(Scope::Signal)?
        .create()?
        .add_rule(PathBeneath::new(PathFd::new(folder)?, inside))?
        .add_rules(path_beneath_rules(["/dev/null", "/dev/zero"], writes))?
        .restrict_self()?;
    Ok(())
}

#[cfg(not(target_os = "linux"))]
fn restrict_thread(_: &Path, _: Network) -> Result<(), &'static str> {
    Err("only Linux has Landlock")
}
