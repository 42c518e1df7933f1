namespace Ferrecs.Tests.Snapshots;

/// <summary>Scenes and snapshots replace their files in the same way.</summary>
public sealed class SaveFileTests : SnapshotTest, IDisposable
{
    private readonly DirectoryInfo _folder = Directory.CreateTempSubdirectory();

    public static TheoryData<bool> Formats => [false, true];

    void IDisposable.Dispose()
    {
        _folder.Delete(recursive: true);
        Dispose();
    }

    [Theory]
    [MemberData(nameof(Formats))]
    public void Links_are_followed_to_a_file_that_need_not_exist(bool asScene)
    {
        // Only a privileged user can make links there.
        if (OperatingSystem.IsWindows())
        {
            return;
        }

        string target = Path.Combine(_folder.CreateSubdirectory("synced").FullName, "real");
        File.CreateSymbolicLink(PathOf("synced/near"), "real");
        File.CreateSymbolicLink(PathOf("save"), "synced/near");
        File.CreateSymbolicLink(PathOf("circle"), "circle");

        Assert.Equal(Save(PathOf("save"), asScene), File.ReadAllBytes(target));
        World.Spawn();
        Assert.Equal(Save(PathOf("save"), asScene), File.ReadAllBytes(target));
        Expect.Throws<IOException>(() => Save(PathOf("circle"), asScene), "in a circle");

        Assert.Equal("synced/near", new FileInfo(PathOf("save")).LinkTarget);
        Assert.Equal(5, _folder.GetFileSystemInfos("*", SearchOption.AllDirectories).Length);
    }

    [Theory]
    [MemberData(nameof(Formats))]
    public void A_read_only_file_is_refused_until_it_is_writable(bool asScene)
    {
        var file = new FileInfo(PathOf("save"));
        File.WriteAllText(file.FullName, "old");
        file.IsReadOnly = true;

        Expect.Throws<IOException>(() => Save(file.FullName, asScene), file.FullName, "read-only", "writable");

        Assert.Equal("old", File.ReadAllText(Assert.Single(_folder.GetFiles()).FullName));
        file.IsReadOnly = false;
        Assert.Equal(Save(file.FullName, asScene), File.ReadAllBytes(file.FullName));
    }

    private string PathOf(string name) => Path.Combine(_folder.FullName, name);

    /// <summary>Gives the bytes that the file should have.</summary>
    private byte[] Save(string path, bool asScene)
    {
        using WorldSnapshot snapshot = World.Snapshot();
        (asScene ? World.SaveJson : (Action<string>)snapshot.Save)(path);
        return asScene ? System.Text.Encoding.UTF8.GetBytes(World.ToJson()) : snapshot.ToBytes();
    }
}
