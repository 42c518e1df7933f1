using System.Text;

namespace Ferrecs;

/// <summary>Where an explorer listens, and what it allows.</summary>
public sealed record ExplorerOptions
{
    /// <summary>
    /// An IP address of this machine, or <c>localhost</c>. Any but a loopback address needs <see cref="Token"/>.
    /// </summary>
    public string Bind { get; init; } = "127.0.0.1";

    /// <summary>The port, or 0 for any that is free. The default is 4040.</summary>
    public int Port { get; init; } = 4040;

    /// <summary>Whether requests may change the world.</summary>
    public bool AllowWrites { get; init; }

    /// <summary>
    /// A secret that every request for the world's data must carry as its bearer token: 1 to 1,024 ASCII characters,
    /// without spaces.
    /// </summary>
    public string? Token { get; init; }

    /// <summary>Keeps the token out of logs.</summary>
    private bool PrintMembers(StringBuilder builder)
    {
        builder.Append(FormattableString.Invariant(
            $"Bind = {Bind}, Port = {Port}, AllowWrites = {AllowWrites}, Token = {(Token is null ? "" : "***")}"));
        return true;
    }
}
