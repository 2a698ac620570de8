<#
.SYNOPSIS
Installs or upgrades tabwire on Windows, for this user only.
.PARAMETER Release
The address or folder that holds SHA256SUMS and the archives.
.PARAMETER Folder
Where the executable goes. The default is %LOCALAPPDATA%\Programs\tabwire.
.PARAMETER NoPath
Leaves the user's PATH as it is.
#>
[CmdletBinding()]
param([string]$Release, [string]$Folder, [switch]$NoPath)

$ErrorActionPreference = 'Stop'
# Windows PowerShell downloads many times slower while it draws a progress bar.
$ProgressPreference = 'SilentlyContinue'
$archive = 'tabwire-windows-x64.zip'

function Get-ReleaseFile([string]$Name) {
  $path = Join-Path $work $Name
  try {
    if ($Release -match '^https?://') {
      $response = Invoke-WebRequest -UseBasicParsing -Uri "$($Release.TrimEnd('/'))/$Name"
      # Not -OutFile, which Windows PowerShell reads as a wildcard pattern.
      [IO.File]::WriteAllBytes($path, $response.RawContentStream.ToArray())
    } else {
      Copy-Item -LiteralPath (Join-Path $Release $Name) -Destination $path
    }
  } catch {
    throw "Could not get $Name from ${Release}: $($_.Exception.Message) Check that this is where the release's files are."
  }
  $path
}

function Add-ToUserPath {
  # Through the registry, because .NET's own way would expand entries such as %USERPROFILE% for good.
  $key = [Microsoft.Win32.Registry]::CurrentUser.CreateSubKey('Environment')
  $entries = @($key.GetValue('Path', '', 'DoNotExpandEnvironmentNames') -split ';' | Where-Object { $_ })
  if ($entries -contains $Folder) { return }
  $key.SetValue('Path', (($entries + $Folder) -join ';'), 'ExpandString')
  # Removing a variable that is not there tells Explorer to read the environment again.
  [Environment]::SetEnvironmentVariable('TABWIRE_INSTALLING', [NullString]::Value, 'User')
  $env:Path += ";$Folder"
  "Added $Folder to your PATH. Terminals that are already open do not have it yet."
}

if (-not $Release) { throw 'No release was given. Run: install.ps1 RELEASE [FOLDER] [-NoPath]' }
if (-not $Folder) { $Folder = Join-Path $env:LOCALAPPDATA 'Programs\tabwire' }
$Folder = $ExecutionContext.SessionState.Path.GetUnresolvedProviderPathFromPSPath($Folder)
$executable = Join-Path $Folder 'tabwire.exe'
$work = Join-Path $Folder ".tabwire-$([Guid]::NewGuid())"
try {
  $null = [IO.Directory]::CreateDirectory($work)
} catch {
  throw "Cannot write to $Folder. Give a folder of your own as the second argument."
}

try {
  $expected = Get-Content -LiteralPath (Get-ReleaseFile 'SHA256SUMS') | ForEach-Object {
    $sum, $name = $_.Trim() -split '[\s*]+'
    if ($name -eq $archive) { $sum }
  }
  if (-not $expected) { throw "SHA256SUMS does not list $archive. Check that $Release is a tabwire release." }
  $zip = Get-ReleaseFile $archive
  if ((Get-FileHash -LiteralPath $zip -Algorithm SHA256).Hash -ne $expected) {
    throw "$archive does not match its SHA-256 sum, so nothing was installed. Download it again."
  }
  Add-Type -AssemblyName System.IO.Compression.FileSystem
  [IO.Compression.ZipFile]::ExtractToDirectory($zip, $work)

  # A running executable can be renamed but not deleted, so one that is still in use goes with the next upgrade.
  if (Test-Path -LiteralPath $executable) { [IO.File]::Move($executable, "$executable.$([Guid]::NewGuid()).old") }
  [IO.File]::Move((Join-Path $work 'tabwire.exe'), $executable)
  Get-ChildItem -LiteralPath $Folder -Filter 'tabwire.exe.*.old' | Remove-Item -ErrorAction SilentlyContinue
} finally {
  Remove-Item -LiteralPath $work -Recurse -Force
}

"Installed $executable"
if (-not $NoPath) { Add-ToUserPath }
'If this is your first install, run: tabwire setup'
