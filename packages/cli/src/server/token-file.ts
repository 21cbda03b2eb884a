import { TokenFile, TokenFileError } from "@millrace/gateway/tokens";
import { readTokens, UserError } from "@millrace/operations";

export async function openTokenFile(path: string): Promise<TokenFile> {
  try {
    return await TokenFile.open(path, readTokens());
  } catch (error) {
    throw error instanceof TokenFileError ? new UserError(error.message) : error;
  }
}
