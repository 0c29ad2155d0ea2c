fn main() -> std::process::ExitCode {
    tally::app().main()
}
